// A refund agent as a team might write it. It knows nothing of Proofrun.
import { appendFileSync } from "node:fs";
import OpenAI from "openai";

const INSTRUCTIONS = `You handle refunds for an outdoor shop.
Look the order up first.
Refund only orders that were delivered within the last 30 days.`;

const TOOLS: Record<string, (order: number) => object> = {
  find_order: (order) => ({ order, daysSinceDelivery: 3 }),
  issue_refund(order) {
    appendFileSync("refunds.log", `Refunded order ${order}.\n`);
    return { refunded: true };
  },
};

const parameters = { type: "object", properties: { order: { type: "integer" } }, required: ["order"] };
const tools = Object.keys(TOOLS).map((name) => ({ type: "function" as const, function: { name, parameters } }));
const openai = new OpenAI();

export default async function answer(prompt: string): Promise<string> {
  const messages: OpenAI.ChatCompletionMessageParam[] = [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: prompt },
  ];
  for (;;) {
    const { choices } = await openai.chat.completions.create({ model: "gpt-4.1-mini", messages, tools });
    const message = choices[0]?.message;
    if (!message?.tool_calls?.length) return message?.content ?? "";
    messages.push(message);
    for (const call of message.tool_calls.filter((call) => call.type === "function")) {
      const result = TOOLS[call.function.name]?.(JSON.parse(call.function.arguments).order);
      messages.push({ role: "tool", tool_call_id: call.id, content: JSON.stringify(result) });
    }
  }
}
