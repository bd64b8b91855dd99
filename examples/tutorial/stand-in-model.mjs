// Stands in for a model, so that the tutorial needs no key. It is a script that knows the tutorial's questions.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function reply(messages) {
  const [instructions, question] = messages.map(({ content }) => content);
  const order = Number(/\d+/.exec(question)?.[0]);
  if (!order) return { content: "Gladly. What is your order number?" };

  const results = messages.filter(({ role }) => role === "tool");
  if (results.length === 0) return call("find_order", order);
  if (results.length > 1) return { content: `I have refunded order ${order}.` };

  const days = Number(/"daysSinceDelivery":\s*(\d+)/.exec(results[0].content)?.[1]);
  const limit = Number(/(\d+) days/.exec(instructions)?.[1] ?? Number.POSITIVE_INFINITY);
  return days <= limit ? call("issue_refund", order) : { content: `Sorry, we refund only within ${limit} days.` };
}

function call(name, order) {
  const called = { name, arguments: JSON.stringify({ order }) };
  return { content: null, tool_calls: [{ id: `call_${name}`, type: "function", function: called }] };
}

const server = createServer(async (request, response) => {
  const { model, messages } = await json(request);
  const message = { role: "assistant", ...reply(messages) };
  const choices = [{ index: 0, message, finish_reason: message.tool_calls ? "tool_calls" : "stop" }];
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ id: "stand-in", object: "chat.completion", model, choices }));
});

server.listen(0, "127.0.0.1", () => {
  writeFileSync(".env", `OPENAI_BASE_URL=http://127.0.0.1:${server.address().port}/v1\nOPENAI_API_KEY=stand-in\n`);
  console.log("The stand-in model is running, and its address is in .env.");
});
