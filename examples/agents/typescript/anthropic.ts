import Anthropic from "@anthropic-ai/sdk";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import { z } from "zod";
import { findOrder, INSTRUCTIONS, issueRefund } from "./shop.ts";

const client = new Anthropic();
const inputSchema = z.object({ order: z.number() });

const settings = {
  model: "claude-haiku-4-5",
  max_tokens: 1024,
  system: INSTRUCTIONS,
  tools: [
    betaZodTool({ name: "issue_refund", description: "Refunds an order.", inputSchema, run: issueRefund }),
    betaZodTool({ name: "find_order", description: "Looks an order up.", inputSchema, run: findOrder }),
  ],
};

export async function answer(content: string): Promise<string> {
  const message = await client.beta.messages.toolRunner({ ...settings, messages: [{ role: "user", content }] });
  return message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
}

export async function* stream(content: string): AsyncIterable<string> {
  const turns = client.beta.messages.toolRunner({ ...settings, messages: [{ role: "user", content }], stream: true });
  for await (const turn of turns) {
    for await (const event of turn) {
      if (event.type === "content_block_delta" && event.delta.type === "text_delta") yield event.delta.text;
    }
  }
}
