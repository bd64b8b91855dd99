from collections.abc import AsyncIterator

from pydantic_ai import Agent
from shop import INSTRUCTIONS, find_order, issue_refund

agent = Agent("openai:gpt-5-mini", instructions=INSTRUCTIONS, tools=[find_order, issue_refund])


async def answer(prompt: str) -> str:
    return (await agent.run(prompt)).output


async def stream(prompt: str) -> AsyncIterator[str]:
    async with agent.run_stream(prompt) as result:
        async for text in result.stream_text(delta=True):
            yield text
