import { Agent, run, tool } from "@openai/agents";
import { z } from "zod";
import { findOrder, INSTRUCTIONS, issueRefund } from "./shop.ts";

const parameters = z.object({ order: z.number() });

const refunds = new Agent({
  name: "refunds",
  model: "gpt-5-mini",
  instructions: INSTRUCTIONS,
  tools: [
    tool({ name: "issue_refund", description: "Refunds an order.", parameters, execute: issueRefund }),
    tool({ name: "find_order", description: "Looks an order up.", parameters, execute: findOrder }),
  ],
});

const triage = new Agent({
  name: "triage",
  model: "gpt-5-mini",
  instructions: "Greet the customer, and hand over any question about a refund.",
  handoffs: [refunds],
});

export async function answer(prompt: string): Promise<string | undefined> {
  return (await run(triage, prompt)).finalOutput;
}

export async function stream(prompt: string): Promise<AsyncIterable<string>> {
  return (await run(triage, prompt, { stream: true })).toTextStream();
}
