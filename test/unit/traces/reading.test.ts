import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readRequest } from "../../../server/engine/otlp/read.ts";
import { conversationOf } from "../../../server/engine/traces/conversation.ts";
import { toolsOf, traceWarnings, usageOf } from "../../../server/engine/traces/facts.ts";
import { mergeSpans } from "../../../server/engine/traces/merge.ts";
import { sampleOfTrace, transcriptOf } from "../../../server/engine/traces/sample.ts";
import { wholeConversation } from "../../../server/engine/traces/thread.ts";
import {
  assistant,
  calling,
  exchange,
  exportOf,
  needlessRefund,
  newTrace,
  recorded,
  resultOf,
  spansIn,
  user,
} from "../../support/otlp.ts";

/** The spans of the request's last trace, as they are stored. */
function read(request: object) {
  const { traces, rejections } = readRequest(request);
  expect(rejections).toEqual([]);
  return mergeSpans([], [...traces.values()].at(-1) ?? []);
}

function told(spans) {
  return transcriptOf(conversationOf(spans)).map(({ turn, kind, subject, content, isError }) =>
    [turn, kind, subject, content, isError && "(failed)"].filter((part) => part != null).join(" "),
  );
}

const codesOf = (spans) => traceWarnings(spans).map(({ code }) => code);

const GREETING = ["0 USER_MESSAGE Hello.", "0 MESSAGE Hi."];
const HANDOFF = ["1 TOOL_CALL transfer_to_refunds {}", '1 TOOL_RESULT transfer_to_refunds {"assistant": "refunds"}'];
const PLAIN = ["Order 7 was delivered 12 days ago.", "Order 7 is refunded."];
const FAILING = ['{"order":7,"status":"delivered"}', "The bank is closed. (failed)"];
const BY_HAND = ["Result of find_order", "Result of issue_refund"];

const RECORDED = [
  { name: "pydantic-ai", history: GREETING, results: FAILING },
  { name: "otel-openai", results: BY_HAND },
  { name: "ai-sdk", history: GREETING, results: FAILING },
  { name: "langgraph", results: PLAIN },
  { name: "langchain-js", results: PLAIN },
  { name: "openai-agents", handoff: HANDOFF, results: PLAIN },
  { name: "openinference-openai", results: BY_HAND },
];

describe.each(RECORDED)("what $name sends", ({ name, history = [], handoff = [], results }) => {
  test("is read into the whole transcript, with each model call's tokens once", () => {
    const spans = read(recorded(name));
    expect(told(spans)).toEqual([
      ...history,
      "1 USER_MESSAGE Where is order 7?",
      ...handoff,
      "1 MESSAGE Let me look.",
      '1 TOOL_CALL find_order {"order":7}',
      `1 TOOL_RESULT find_order ${results[0]}`,
      '1 TOOL_CALL issue_refund {"order":7}',
      `1 TOOL_RESULT issue_refund ${results[1]}`,
      "1 MESSAGE I have refunded order 7.",
    ]);
    const calls = handoff.length > 0 ? 4 : 3;
    expect(usageOf(spans)).toMatchObject({ calls, inputTokens: 10 * calls, outputTokens: 5 * calls });
    expect(traceWarnings(spans)).toEqual([]);
    expect(spans.filter(({ kind, input }) => kind === "MODEL" && input)).toHaveLength(1);
  });

  test("is read the same in any order, in any batches and with repeats", () => {
    const whole = read(recorded(name));
    const all = spansIn(recorded(name)).filter(({ spanId }) => whole.some(({ id }) => id === spanId));
    const arrivals = fc.tuple(fc.shuffledSubarray(all), fc.shuffledSubarray(all, { minLength: all.length }));
    fc.assert(
      fc.property(arrivals, fc.integer({ min: 1, max: 6 }), (lists, size) => {
        const sent = lists.flat();
        let stored = [];
        for (let start = 0; start < sent.length; start += size) {
          stored = mergeSpans(stored, read(exportOf(sent.slice(start, start + size))));
        }
        expect([told(stored), usageOf(stored)]).toEqual([told(whole), usageOf(whole)]);
      }),
      { seed: 18, numRuns: 8 },
    );
  });
});

test.each(["pydantic-ai", "ai-sdk", "langgraph"])("the tools that %s offers are known, with their schemas", (name) => {
  const tools = toolsOf(read(recorded(name)));
  expect(tools.map(({ name }) => name)).toEqual(["find_order", "issue_refund"]);
  expect(tools[0].parameters.required).toEqual(["order"]);
});

test.each([
  ["pydantic-ai-no-content", "include_content=True"],
  ["ai-sdk-no-content", "recordInputs"],
])("%s is told how to send content", (name, advice) => {
  const spans = read(recorded(name));
  expect(conversationOf(spans)).toMatchObject({ input: null, output: null });
  expect(traceWarnings(spans)).toEqual([{ code: "NO_CONTENT", message: expect.stringContaining(advice) }]);
});

test("a retrieval chain gives the user's own question, and not the prompt that was built around it", () => {
  expect(conversationOf(read(recorded("langchain-retriever")))).toMatchObject({
    input: "How long do refunds take?",
    retrievedContext: ["Refunds take 5 days.", "Returns are free."],
  });
});

test("a model that a tool asks is not taken for the agent, and the tools that it calls are not hidden", () => {
  const { span, chat, tool } = newTrace();
  const under = { parent: span({}) };
  const asked = [user("Sort it out."), calling("ask_billing", {})];
  const first = chat(asked.slice(0, 1), asked.slice(1), under);
  const outer = tool("ask_billing", {}, "Done.", under);
  const inner = [user("A"), assistant("B"), user("C"), calling("refund", {}), resultOf("refund", "Paid.")];
  const nested = [tool("refund", {}, "Paid.", { parent: outer }), chat(inner, [assistant("Done.")], { parent: outer })];
  const last = chat([...asked, resultOf("ask_billing", "Done.")], [assistant("Sorted.")], under);
  expect(told(read(exportOf([under.parent, first, outer, ...nested, last])))).toEqual([
    "1 USER_MESSAGE Sort it out.",
    "1 TOOL_CALL ask_billing {}",
    "1 TOOL_RESULT ask_billing Done.",
    "1 TOOL_CALL refund {}",
    "1 TOOL_RESULT refund Paid.",
    "1 MESSAGE Sorted.",
  ]);
});

test("of several exchanges, the request's own input and output settle which is the user's", () => {
  const spansWith = (attributes: object) => {
    const { span, chat } = newTrace();
    const parent = span(attributes);
    const answer = chat([user("Facts: none. Question: Hours?")], [assistant("Nine to five.")], { parent });
    return read(exportOf([parent, answer, chat([user("Give it a title.")], [assistant("Hours")], { parent })]));
  };
  const said = spansWith({ "input.value": "Hours?", "output.value": "Nine to five." });
  expect([told(said), codesOf(said)]).toEqual([["1 USER_MESSAGE Hours?", "1 MESSAGE Nine to five."], []]);
  expect(codesOf(spansWith({}))).toEqual(["CONVERSATION_GUESSED"]);
});

test("calls that send only what is new, as with previous_response_id, are joined up", () => {
  const { chat } = newTrace();
  const calls = [
    chat([user("Order 7?")], [calling("find", {})]),
    chat([resultOf("find", "Lost.")], [assistant("It is lost.")]),
  ];
  expect(told(read(exportOf(calls)))).toEqual([
    "1 USER_MESSAGE Order 7?",
    "1 TOOL_CALL find {}",
    "1 TOOL_RESULT find Lost.",
    "1 MESSAGE It is lost.",
  ]);
});

test("a call that failed and was tried again is no error of the request, and one that was not is", () => {
  const { chat } = newTrace();
  const failed = chat([user("Hi")], [], { error: "429" });
  expect(conversationOf(read(exportOf([failed])))).toMatchObject({ output: null, error: "429" });
  const retried = [failed, chat([user("Hi")], [assistant("Hello.")])];
  expect(conversationOf(read(exportOf(retried)))).toMatchObject({ output: "Hello.", error: null });
});

test("a call whose result never came has none in the transcript", () => {
  expect(told(read(exportOf(needlessRefund().slice(0, 1)))).at(-1)).toBe('1 TOOL_CALL find_order {"order":7}');
});

test("where only the agent as a whole is traced, its tool calls are unknown, and not none", () => {
  const whole = newTrace().span({ "input.value": "Hi", "output.value": "Hello." });
  expect(sampleOfTrace(read(exportOf([whole])))).toMatchObject({ input: "Hi", output: "Hello.", toolCalls: null });
  expect(sampleOfTrace(read(exportOf([exchange("Hi", "Hello.")]))).toolCalls).toEqual([]);
});

test("messages that an SDK's limits cut off are reported", () => {
  const cut = exchange("Hi", "Hello.", { "gen_ai.input.messages": '[{"role":"user","par' });
  expect(codesOf(read(exportOf([cut])))).toContain("CONTENT_CUT");
  const overflowed = spansIn(recorded("openinference-openai")).map((span) => ({ ...span, droppedAttributesCount: 3 }));
  expect(codesOf(read(exportOf(overflowed)))).toEqual(["CONTENT_CUT"]);
});

test("the earlier draft of the GenAI convention is read too", () => {
  const span = newTrace().span({
    "llm.request.type": "chat",
    "gen_ai.prompt.0.role": "user",
    "gen_ai.prompt.0.content": "Order 7?",
    "gen_ai.completion.0.role": "assistant",
    "gen_ai.completion.0.tool_calls.0.name": "find",
    "gen_ai.completion.0.tool_calls.0.arguments": '{"order": 12345678901234567891}',
  });
  expect(told(read(exportOf([span])))).toEqual([
    "1 USER_MESSAGE Order 7?",
    '1 TOOL_CALL find {"order":12345678901234567891}',
  ]);
});

test("spans whose parents go round in a circle are still read", () => {
  const [first, second] = needlessRefund();
  const circle = [
    { ...first, parentSpanId: first.spanId },
    { ...second, parentSpanId: second.spanId },
  ];
  expect(conversationOf(read(exportOf(circle))).input).toBe("Where is order 7?");
});

test("a thread's earlier traces give back the tool calls that its history leaves out, or the whole history", () => {
  const earlier = conversationOf(read(exportOf(needlessRefund())));
  const next = (...history: object[]) =>
    conversationOf(read(exportOf([newTrace().chat([...history, user("Why?")], [assistant("No idea.")])])));
  const expected = [...earlier.turn, ...next().turn];
  expect(wholeConversation(next(user("Where is order 7?"), assistant("I have refunded order 7.")), [earlier])).toEqual(
    expected,
  );
  expect(wholeConversation(next(), [earlier])).toEqual(expected);
});
