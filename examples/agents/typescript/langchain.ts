import { ChatOpenAI } from "@langchain/openai";
import { createAgent, tool } from "langchain";
import { z } from "zod";
import { findOrder, INSTRUCTIONS, issueRefund } from "./shop.ts";

const schema = z.object({ order: z.number() });

const agent = createAgent({
  model: new ChatOpenAI({ model: "gpt-4.1-mini" }),
  systemPrompt: INSTRUCTIONS,
  tools: [
    tool(issueRefund, { name: "issue_refund", description: "Refunds an order.", schema }),
    tool(findOrder, { name: "find_order", description: "Looks an order up.", schema }),
  ],
});

export async function answer(prompt: string): Promise<string | undefined> {
  const { messages } = await agent.invoke({ messages: prompt });
  return messages.at(-1)?.text;
}

export async function* stream(prompt: string): AsyncIterable<string> {
  for await (const [message] of await agent.stream({ messages: prompt }, { streamMode: "messages" })) {
    if (message.type === "ai") yield message.text;
  }
}
