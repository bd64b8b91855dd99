from collections.abc import AsyncIterator

from agents import Agent, Runner, function_tool
from shop import INSTRUCTIONS, find_order, issue_refund

refunds = Agent(
    name="refunds",
    model="gpt-5-mini",
    instructions=INSTRUCTIONS,
    tools=[function_tool(find_order), function_tool(issue_refund)],
)
triage = Agent(
    name="triage",
    model="gpt-5-mini",
    instructions="Greet the customer, and hand over any question about a refund.",
    handoffs=[refunds],
)


async def answer(prompt: str) -> str:
    return (await Runner.run(triage, prompt)).final_output_as(str)


async def stream(prompt: str) -> AsyncIterator[str]:
    async for event in Runner.run_streamed(triage, prompt).stream_events():
        if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
            yield event.data.delta
