import { expect, onTestFinished, test } from "vitest";
import { LIMITS } from "../../../server/platform/core/limits.ts";
import { readReturned } from "../../../server/runner/agents/returned.ts";
import { agentIn, isRunning } from "../../support/code-agents.ts";
import { startModelServer } from "../../support/model-server.ts";

const AGENT = `
  import { spawn } from "node:child_process";
  import { pathToFileURL } from "node:url";
  import { greet } from "./greet.js";
  if (import.meta.url === pathToFileURL(process.argv[1]).href) throw new Error("Run as a program");
  console.log("loading");
  class Result { text = "hello"; }
  const ways: Record<string, (context: any) => unknown> = {
    greet: () => (console.log("to stdout"), console.error("to stderr"), greet()),
    context: (context) => context,
    async *stream() { yield "one "; yield "two"; },
    pid: () => process.pid,
    nothing: () => {},
    result: () => new Result(),
    throws() { throw new Error("No " + process.env.SHOP_API_KEY); },
    exits: () => (console.log("last words"), process.exit(0)),
    hangs() { console.log(spawn("sleep", ["60"]).pid); while (true); },
    floods() { setInterval(() => console.log("x".repeat(100_000))); return new Promise(() => {}); },
    huge: () => "x".repeat(9 * 2 ** 20),
  };
  export default async (prompt: string, context: object) => ways[prompt](context);`;
const FILES = { "agent.ts": AGENT, "greet.ts": 'export const greet = (): string => "Grüß dich";' };
const environment = { PATH: process.env.PATH, SHOP_API_KEY: "sk-very-secret" };

test("a module stays warm, gets its context, and has what it prints kept apart from its answer", async () => {
  const ask = await agentIn(FILES, { module: "./agent.ts" });
  const { output: pid } = await ask("pid");
  const { output, log, toolCalls } = await ask("greet");
  expect({ output, toolCalls }).toEqual({ output: "Grüß dich", toolCalls: null });
  expect(log.trim().split("\n").sort()).toEqual(["to stderr", "to stdout"]);
  const given = { history: [{ role: "user", content: "Hi" }], variables: { plan: "gold" } };
  const echoed = await ask("context", { ...given, toolResults: { find_order: "not for the agent" } });
  expect(JSON.parse(echoed.output)).toEqual({ ...given, threadId: "thread" });
  expect(await ask("stream")).toMatchObject({ output: "one two", log: "" });
  expect((await ask("pid")).output).toBe(pid);
});

test("the turns of one thread come to one process, even while it is busy", async () => {
  const ask = await agentIn(FILES, { module: "./agent.ts" });
  const pidsOf = (threads: string[]) =>
    Promise.all(threads.map(async (threadId) => (await ask("pid", { threadId })).output));
  const [a, b] = await pidsOf(["a", "b"]);
  expect(a).not.toBe(b);
  expect(await pidsOf(["a", "a", "b", "a"])).toEqual([a, a, b, a]);
});

test("whatever goes wrong errors one call, and the next gets a new process", async () => {
  const ask = await agentIn(FILES, { module: "./agent.ts" }, { environment });
  const faults = await Promise.all(
    ["nothing", "result", "throws", "exits", "floods", "huge"].map((way) => ask(way, { threadId: way })),
  );
  expect(faults.map(({ fault }) => `${fault.code} ${fault.message}`)).toEqual([
    expect.stringMatching(/^NO_OUTPUT/),
    expect.stringMatching(/^AGENT_FAILED .*returned a Result/),
    "AGENT_FAILED ./agent.ts failed: Error: No [redacted]",
    "AGENT_FAILED ./agent.ts failed: it exited with code 0.",
    "AGENT_FAILED ./agent.ts failed: it printed more than 8 MiB.",
    "AGENT_FAILED ./agent.ts failed: it replied with more than 8 MiB.",
  ]);
  expect(faults[2].log).toContain("No [redacted]");
  expect(faults[3].log).toBe("last words\n");
  expect(faults[4].log.length).toBeLessThan(LIMITS.logLength + 100);

  const hung = await ask("hangs", { timeoutMs: 700 });
  expect(hung).toMatchObject({ fault: { code: "TIMEOUT" }, log: expect.stringMatching(/^\d+\n$/) });
  await expect.poll(() => isRunning(Number(hung.log))).toBe(false);
  expect((await ask("greet")).output).toBe("Grüß dich");
});

test("a module that cannot be used is refused before any case, with what it does export", async () => {
  const opening = agentIn({ "agent.js": "export function answer() {}" }, { module: "agent.js" });
  await expect(opening).rejects.toThrow(/no function as its default export.*it exports answer/);
});

test("a command reads the prompt from its input, and no shell sees it", async () => {
  const script = 'cat; echo " $1"; cat "$PROOFRUN_CONTEXT" >&2';
  const ask = await agentIn({}, { command: ["sh", "-c", script, "sh", "$HOME; true"] });
  const { output, log } = await ask("$(id) `id`", { variables: { plan: "gold" } });
  expect(output).toBe("$(id) `id` $HOME; true");
  expect(JSON.parse(log)).toEqual({ history: [], variables: { plan: "gold" }, threadId: "thread" });
});

test.each([
  [["sh", "-c", "echo OK; exit 3"], "The command exited with code 3."],
  [["yes"], "The command printed more than 8 MiB."],
  [["./absent"], 'The command could not be started: there is no program "./absent".'],
])("the command %j gives no answer", async (command, message) => {
  const ask = await agentIn({}, { command });
  expect(await ask("Hi")).toMatchObject({ output: null, fault: { code: "AGENT_FAILED", message } });
});

test("what a command leaves running ends with it", async () => {
  const ask = await agentIn({}, { command: ["sh", "-c", "sleep 60 & echo $!"] });
  const { output } = await ask("Hi");
  expect(output).toMatch(/^\d+$/);
  await expect.poll(() => isRunning(Number(output))).toBe(false);
});

test.each([
  ['{"city":"Oslo","id":12345678901234567890}', { output: '{"city":"Oslo","id":12345678901234567890}' }],
  ['{"output":"a","confidence":1}', { output: '{"output":"a","confidence":1}', retrievedContext: null }],
  ['{"output":"a","retrievedContext":["b",{"pageContent":"c"}]}', { output: "a", retrievedContext: ["b", "c"] }],
  ['{"output":{"a":1},"retrieved_context":[]}', { output: '{"a":1}', retrievedContext: [] }],
  ['{"output":"a","toolCalls":[{"name":"t","args":{"n":1}}]}', { toolCalls: [{ name: "t", arguments: { n: 1 } }] }],
  ['{"output":"<think>Say OK?</think>No."}', { output: "No.", reasoning: "Say OK?" }],
])("the value %s is read", (json, reading) => {
  expect(readReturned({ json })).toMatchObject(reading);
});

test("retrieved passages are never scored as the answer", () => {
  expect(() => readReturned({ json: '{"answer":"a","retrievedContext":["OK"]}' })).toThrow(
    'Put its answer in "output"',
  );
});

test("a guarded agent is sent no case until a model call has been seen, and a case with none is flagged", async () => {
  const model = await startModelServer(() => "From the model");
  onTestFinished(model.close);
  const agent = `export default async (prompt) => {
    if (prompt !== "Think") return "From memory";
    const body = JSON.stringify({ model: "scripted", messages: [{ role: "user", content: prompt }] });
    const headers = { "content-type": "application/json", authorization: "Bearer " + process.env.OPENAI_API_KEY };
    const reply = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", headers, body });
    return (await reply.json()).choices[0].message.content;
  };`;
  const open = (probe: string) =>
    agentIn(
      { "agent.mjs": agent },
      { module: "agent.mjs" },
      {
        environment: { OPENAI_BASE_URL: model.url, ANTHROPIC_BASE_URL: model.url, OPENAI_API_KEY: "the-real-key" },
        guard: { allowTools: [], swap: null, prices: [], probe },
      },
    );
  await expect(open("Hello!")).rejects.toThrow(/saw no model call[\s\S]*OPENAI_BASE_URL[\s\S]*`probe`/);

  const ask = await open("Think");
  expect(await ask("Think")).toMatchObject({ output: "From the model", toolCalls: [], unseen: false });
  expect(await ask("Recall")).toMatchObject({ output: "From memory", toolCalls: null, unseen: true });
});
