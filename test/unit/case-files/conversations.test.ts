import { expect, test } from "vitest";
import { testCaseInput } from "../../../server/domain/catalog/content/input.ts";
import { FILE_FORMATS } from "../../../server/domain/files/case-files/formats/file-formats.ts";
import { readCases } from "../../../server/domain/files/case-files/read-cases.ts";
import { writeCases } from "./written.ts";

const read = (text: string, name: string) => readCases(Buffer.from(text), name).cases;

const CASES = [
  {
    key: "scripted",
    name: "Scripted",
    history: [
      {
        role: "assistant",
        content: "Looking.",
        toolCalls: [{ id: "a", name: "find", arguments: { id: 1 } }, { name: "log" }],
      },
      { role: "tool", content: "", isError: true },
      { role: "tool", toolCallId: "a", content: '{"days": 12}' },
    ],
    turns: [
      {
        input: "=1+1",
        context: ["a, b"],
        expectedStatus: 404,
        metrics: [{ name: "GEval", threshold: 0 }, { name: "Bias" }],
      },
      { input: '["no list"]', rubric: "Kind.", expectedToolCalls: [{ name: "find", arguments: {} }, { name: "log" }] },
    ],
    toolMocks: [{}, [], "", 0, false, null].map((result) => ({ tool: "find", result, when: { id: null }, times: 2 })),
  },
  {
    key: "simulated",
    name: "Simulated",
    user: { goal: "A refund.", knows: "Line one.\nLine two.", maxTurns: 3, model: "some-id" },
    rubric: "Checks first.",
    toolMocks: [{ tool: "refund", error: "Down.", required: true }],
  },
  { key: "plain", name: "Plain", input: "Hi.", expectedOutput: "Hello.", metrics: [{ name: "GEval" }] },
].map((fields) => testCaseInput.parse(fields));

test.each(FILE_FORMATS)("conversations come back exactly from %s", (format) => {
  const { bytes, fileName } = writeCases("cases", format, CASES);
  expect(readCases(bytes, fileName).cases.map((fields) => testCaseInput.parse(fields))).toEqual(CASES);
});

test("a file of conversations needs no input, and those that begin alike get keys of their own", () => {
  const lines = ["- turns: [Hi., { input: A refund., metrics: [Bias] }]", "- turns: [Hi., Bye.]"];
  const cases = read(lines.join("\n"), "cases.yaml");
  expect(cases).toMatchObject([
    { name: "Hi.", turns: [{ input: "Hi." }, { metrics: [{ name: "Bias" }] }] },
    { name: "Hi." },
  ]);
  expect(cases.map(({ key }) => key)).toEqual(
    read(lines.toReversed().join("\n"), "cases.yaml")
      .map(({ key }) => key)
      .reverse(),
  );
});

test("columns called user and turns that hold something else stay metadata", () => {
  expect(read("input,expected,user,turns\nHi.,Hello.,ann,3", "cases.csv")).toMatchObject([
    { metadata: { user: "ann", turns: "3" } },
  ]);
});

test("a history can be spelt as Chat Completions spells it", () => {
  const call = { id: "a", type: "function", function: { name: "find", arguments: '{"id":1}' } };
  const history = [
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: "a", content: "Found." },
  ];
  const [fields] = read(JSON.stringify([{ input: "And?", expected: "Yes.", history }]), "cases.json");
  expect(testCaseInput.parse(fields).history).toEqual([
    { role: "assistant", content: "", toolCalls: [{ id: "a", name: "find", arguments: { id: 1 } }] },
    { role: "tool", toolCallId: "a", content: "Found." },
  ]);
});
