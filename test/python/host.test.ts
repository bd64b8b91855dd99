import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseExact } from "../../server/platform/core/long-integers.ts";
import { agentIn, folderWith } from "../support/code-agents.ts";

const answerOf = async (source: string, prompt: Record<string, unknown> = {}) =>
  (await agentIn({ "agent.py": source }, { module: "./agent.py#answer" }))("Grüß dich", prompt);

test.each([
  ["def answer(prompt): return prompt", "Grüß dich"],
  ["async def answer(prompt): return prompt", "Grüß dich"],
  ["import asyncio\ndef answer(prompt): return asyncio.run(asyncio.sleep(0, prompt))", "Grüß dich"],
  ["def answer(prompt, about): return about['variables']['plan'] + about['thread_id']", "goldthread"],
  ["def answer(prompt, model='small'): return model", "small"],
  ["def answer(prompt): yield 'one '; yield 'two'", "one two"],
  ["async def answer(prompt): yield 'one '; yield 'two'", "one two"],
  ["def answer(prompt, context=None): return [context['variables']['id'] + 1]", "[12345678901234567891]"],
  ["class M:\n  def model_dump(self, mode): return {'a': 'é'}\ndef answer(prompt): return M()", '{"a":"é"}'],
  ["def answer(prompt): return {'output': 'a', 'retrieved_context': ['b']}", "a"],
])("%s", async (source, output) => {
  const variables = parseExact('{"plan": "gold", "id": 12345678901234567890}');
  expect(await answerOf(source, { variables })).toMatchObject({ output, fault: null });
});

test.each([
  [
    "def answer(prompt): print('before'); raise ValueError('no')",
    "ValueError: no",
    /before[\s\S]*Traceback|Traceback[\s\S]*before/,
  ],
  ["import os\ndef answer(prompt): print('before'); os._exit(4)", "it exited with code 4", /before/],
  ["def answer(prompt): return object()", "It returned a object", /Traceback/],
  ["def answer(prompt): return input()", "EOFError", /Traceback/],
])("%s errors", async (source, message, printed) => {
  const { fault, log } = await answerOf(source);
  expect(fault).toEqual({ code: "AGENT_FAILED", message: expect.stringContaining(message) });
  expect(log).toMatch(printed);
});

test("a file in a package has its relative imports, and every case runs on one event loop", async () => {
  const files = {
    "src/shop/__init__.py": "",
    "src/shop/loops.py": "seen = set()",
    "src/shop/agent.py":
      "import asyncio\nfrom .loops import seen\nasync def answer(_): seen.add(asyncio.get_running_loop()); return len(seen)",
  };
  const ask = await agentIn(files, { module: "src/shop/agent.py#answer" });
  expect([(await ask("a")).output, (await ask("b")).output]).toEqual(["1", "1"]);
});

test("the active environment is the one that is used", async () => {
  const VIRTUAL_ENV = folderWith({});
  execFileSync("python3", ["-m", "venv", "--without-pip", VIRTUAL_ENV]);
  const files = { "agent.py": "import sys\ndef answer(prompt): return sys.prefix" };
  const ask = await agentIn(files, { module: "agent.py#answer" }, { environment: { VIRTUAL_ENV } });
  expect((await ask("Where?")).output).toBe(VIRTUAL_ENV);
});

test.each([
  ["agent.py", "def reply(prompt): ...", "No function is named. Name one after a #: it has reply."],
  ["agent.py#answer", "import absent_package", "No module named 'absent_package'"],
  ["json.py#loads", "def loads(prompt): ...", 'Another module is already called "json"'],
])("%s is refused before any case", async (module, source, message) => {
  await expect(agentIn({ [module.replace(/#.*/, "")]: source }, { module })).rejects.toThrow(message);
});
