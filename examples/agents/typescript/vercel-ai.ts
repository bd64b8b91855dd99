import { anthropic } from "@ai-sdk/anthropic";
import { openai } from "@ai-sdk/openai";
import { stepCountIs, ToolLoopAgent, tool } from "ai";
import { z } from "zod";
import { findOrder, INSTRUCTIONS, issueRefund } from "./shop.ts";

const inputSchema = z.object({ order: z.number() });

const agent = new ToolLoopAgent({
  model: process.env.USE_CLAUDE ? anthropic("claude-haiku-4-5") : openai("gpt-5-mini"),
  instructions: INSTRUCTIONS,
  tools: {
    issue_refund: tool({ description: "Refunds an order.", inputSchema, execute: issueRefund }),
    find_order: tool({ description: "Looks an order up.", inputSchema, execute: findOrder }),
  },
  stopWhen: stepCountIs(10),
  experimental_telemetry: { isEnabled: true },
});

export async function answer(prompt: string): Promise<string> {
  return (await agent.generate({ prompt })).text;
}

export async function stream(prompt: string): Promise<AsyncIterable<string>> {
  return (await agent.stream({ prompt })).textStream;
}
