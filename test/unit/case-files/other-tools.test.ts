import { describe, expect, it } from "vitest";
import { lines, read } from "./files.ts";

const json = (value: unknown, options = {}) => read("a.json", JSON.stringify(value), options);
const said = (text: string) => ({ parts: [{ text }] });
const EXACT = { name: "ToolCorrectness", options: { mode: "exact" } };

describe("an ADK eval set", () => {
  const call = { name: "cancel", args: { id: "7" } };
  const expected = {
    key: "a",
    input: "Cancel 7",
    expectedOutput: "Done.",
    expectedToolCalls: [{ name: "cancel", arguments: { id: "7" } }],
    toolMocks: [{ tool: "cancel", when: { id: "7" }, result: '{"ok":true}' }],
    metrics: [EXACT, { name: "GEval" }],
  };
  const response = { name: "cancel", response: { ok: true } };
  const events = [
    { functionCall: call },
    { functionCall: { name: "adk_request_confirmation" } },
    { functionResponse: response },
  ];
  const use = { tool_name: "cancel", tool_input: { id: "7" }, mock_tool_output: { ok: true } };

  it.each([
    [
      "with tool uses",
      {
        eval_cases: [
          {
            eval_id: "a",
            conversation: [
              {
                user_content: said("Cancel 7"),
                final_response: said("Done."),
                intermediate_data: { tool_uses: [call], tool_responses: [response] },
              },
            ],
          },
        ],
      },
    ],
    [
      "with events, in camel case",
      {
        evalCases: [
          {
            evalId: "a",
            conversation: [
              {
                userContent: said("Cancel 7"),
                finalResponse: said("Done."),
                intermediateData: { invocationEvents: events.map((part) => ({ content: { parts: [part] } })) },
              },
            ],
          },
        ],
      },
    ],
    ["in its old form", [{ name: "a", data: [{ query: "Cancel 7", reference: "Done.", expected_tool_use: [use] }] }]],
  ])("is read %s", (_, file) => {
    expect(json(file).cases).toMatchObject([expected]);
  });

  it("has a test file's queries as the turns of one conversation", () => {
    const { cases } = json([
      { query: "Hi", expected_tool_use: [], reference: "Hello." },
      { query: "Cancel 7", expected_tool_use: [use] },
    ]);
    expect(cases).toMatchObject([
      {
        turns: [
          { input: "Hi", expectedOutput: "Hello." },
          { expectedToolCalls: [{ name: "cancel" }], metrics: [EXACT] },
        ],
      },
    ]);
  });

  it("has a scenario played by a simulated user, with the session's state and the rubrics", () => {
    const evalCase = {
      eval_id: "s",
      conversation_scenario: { starting_prompt: "Hi", conversation_plan: "Cancel order 7." },
      session_input: { state: { tier: "gold" } },
      rubrics: [{ rubric_id: "kind", rubric_content: { text_property: "Is kind." } }],
    };
    expect(json({ eval_cases: [evalCase] }).cases[0]).toMatchObject({
      input: "Hi",
      user: { goal: "Cancel order 7." },
      variables: { tier: "gold" },
      metrics: [{ name: "TaskCompletion" }, { label: "kind", options: { rubric: "Is kind." } }],
    });
  });
});

describe("a dataset", () => {
  const row = { inputs: { text: "Two lamps." }, outputs: { item: "lamp", count: 2 } };

  it("of LangSmith expects all of a row's outputs, unless one is chosen", () => {
    expect(json([row]).cases[0]?.expectedOutput).toBe('{"item":"lamp","count":2}');
    const mapping = [{ field: "expectedOutput", column: "outputs.item" }];
    expect(json([row], { mapping }).cases[0]?.expectedOutput).toBe("lamp");
  });

  it("of Langfuse has its JSON cells read, and its archived items disabled", () => {
    const csv = lines(
      "id,status,input,expectedOutput",
      'a,ACTIVE,"{""question"":""Open?"",""lang"":""de""}","{""answer"":""Yes""}"',
      'b,ARCHIVED,Old?,"{""n"":1}"',
    );
    expect(read("a.csv", csv).cases).toMatchObject([
      { key: "a", input: "Open?", variables: { lang: "de" }, expectedOutput: "Yes", enabled: true },
      { key: "b", input: "Old?", expectedOutput: '{"n":1}', enabled: false },
    ]);
  });

  it("of DeepEval keeps the line breaks in a passage", () => {
    const csv = lines("input,actual_output,expected_output,context", 'Q,,A,"one\ntwo"', 'R,,A,"one\ntwo|three"');
    expect(read("a.csv", csv).cases.map(({ context }) => context)).toEqual([["one\ntwo"], ["one\ntwo", "three"]]);
  });
});

describe("a chat log", () => {
  const [question, answer] = [
    { role: "user", content: "Where is 7?" },
    { role: "assistant", content: "Lost." },
  ];
  const toolCalls = [{ id: "c", type: "function", function: { name: "find", arguments: '{"id": 7}' } }];
  const steps = {
    "Chat Completions": [
      { role: "assistant", tool_calls: toolCalls },
      { role: "tool", tool_call_id: "c", content: "shipped" },
    ],
    Responses: [
      { type: "function_call", call_id: "c", name: "find", arguments: '{"id": 7}' },
      { type: "function_call_output", call_id: "c", output: "shipped" },
    ],
    Anthropic: [
      { role: "assistant", content: [{ type: "tool_use", id: "c", name: "find", input: { id: 7 } }] },
      {
        role: "user",
        content: [{ type: "tool_result", tool_use_id: "c", content: [{ type: "text", text: "shipped" }] }],
      },
    ],
    LangChain: [
      { type: "ai", content: "", tool_calls: [{ id: "c", name: "find", args: { id: 7 } }] },
      { type: "tool", tool_call_id: "c", content: "shipped" },
    ],
  };
  const withCalls = [{ messages: [question, ...steps["Chat Completions"], answer] }];

  it.each(Object.entries(steps))(
    "of %s has its tools' results as mocks, and its answer as what went wrong",
    (_, calls) => {
      const { cases, notes } = json([{ messages: [question, ...calls, answer], metadata: { team: "post" } }]);
      expect(cases[0]).toMatchObject({
        turns: [{ input: "Where is 7?", expectedOutput: null }],
        toolMocks: [{ tool: "find", when: { id: 7 }, result: "shipped" }],
        metadata: { team: "post", whatWentWrong: { answer: "Lost." } },
      });
      expect(notes.join()).toContain("--answers good");
    },
  );

  it("with tool calls expects the same again once its answers are called good", () => {
    const turns = [{ expectedOutput: "Lost.", expectedToolCalls: [{ name: "find" }] }];
    expect(json(withCalls, { answers: "GOOD" })).toMatchObject({ cases: [{ turns }], notes: [] });
  });

  it("with none expects its answer, with a warning, unless the answers are called bad", () => {
    const log = [{ messages: [question, answer] }];
    expect(json(log)).toMatchObject({
      cases: [{ input: "Where is 7?", expectedOutput: "Lost." }],
      notes: [expect.stringContaining("--answers bad")],
    });
    expect(json(log, { answers: "BAD" }).cases).toMatchObject([
      { expectedOutput: null, turns: [{ expectedOutput: null }], metadata: { whatWentWrong: { answer: "Lost." } } },
    ]);
  });
});
