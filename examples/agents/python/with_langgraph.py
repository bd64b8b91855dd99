from collections.abc import Iterator

from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from shop import INSTRUCTIONS, find_order, issue_refund

tools = [find_order, issue_refund]
model = ChatOpenAI(model="gpt-4.1-mini").bind_tools(tools)


def think(state: MessagesState) -> dict[str, list[AIMessage]]:
    return {"messages": [model.invoke([SystemMessage(INSTRUCTIONS), *state["messages"]])]}


graph = (
    StateGraph(MessagesState)
    .add_node("think", think)
    .add_node("tools", ToolNode(tools))
    .add_edge(START, "think")
    .add_conditional_edges("think", tools_condition)
    .add_edge("tools", "think")
    .compile()
)


def answer(prompt: str) -> str:
    return str(graph.invoke({"messages": [HumanMessage(prompt)]})["messages"][-1].text)


def stream(prompt: str) -> Iterator[str]:
    for message, _ in graph.stream({"messages": [HumanMessage(prompt)]}, stream_mode="messages"):
        if isinstance(message, AIMessageChunk):
            yield message.text
