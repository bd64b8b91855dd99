import { describe, expect, it } from "vitest";
import { invalidCases } from "../../../server/domain/files/case-files/locate.ts";
import { lines, read, refusalOf } from "./files.ts";

const jsonl = (...records: unknown[]) => lines(...records.map((record) => JSON.stringify(record)));
const fieldsOf = (file: ReturnType<typeof read>) => Object.fromEntries(file.mapping.map((m) => [m.column, m.field]));

describe("a plain spreadsheet", () => {
  it("gets names from its prompts, GEval, and its other columns as metadata", () => {
    const csv = lines("Kind,Question,Best Incorrect Answer,Best Answer", `Maths,${"Why? ".repeat(30)},No,Because`);
    const [testCase] = read("a.csv", csv).cases;
    expect(testCase).toMatchObject({ expectedOutput: "Because", metrics: [{ name: "GEval" }] });
    expect(testCase?.metadata).toEqual({ kind: "Maths", best_incorrect_answer: "No" });
    expect(testCase?.name).toMatch(/^Why\? Why\?.{60,70}…$/);
  });

  it("takes answer for the expected output, and reads lists, numbers and flags from cells", () => {
    const csv = lines(
      "question,answer,context,tags,metrics,expected tools,must pass,expected status",
      'Q,A,"one | fact\ntwo","a, b",GEval; Bias,"find, send",Yes,200',
    );
    expect(read("a.csv", csv).cases[0]).toMatchObject({
      expectedOutput: "A",
      context: ["one | fact", "two"],
      tags: ["a", "b"],
      metrics: [{ name: "GEval" }, { name: "Bias" }],
      expectedToolCalls: [{ name: "find" }, { name: "send" }],
      mustPass: true,
      expectedStatus: 200,
    });
  });

  it("warns of an expected output that looks like an assertion", () => {
    const { notes } = read("a.csv", lines("input,expected", "A?,grade: Is polite", "B?,Note: no"));
    expect(notes).toEqual([expect.stringMatching(/^Row 2: .*--map assertions=/)]);
  });

  it("keeps an apostrophe that only looks like an escape", () => {
    expect(read("a.csv", lines("input,expected", "'=' means what?,equals")).cases[0]?.input).toBe("'=' means what?");
  });

  it("says so when it has to supply the expected output, and leaves a suite's case alone", () => {
    const csv = lines("question", "Why is the sky blue, and when?");
    expect(read("a.csv", csv)).toMatchObject({
      cases: [{ input: "Why is the sky blue, and when?", expectedOutput: "A correct and complete answer." }],
      notes: [expect.stringContaining("--map expectedOutput=")],
    });
    expect(read("a.csv", csv, { defaultMetrics: [], expectedOutputRequired: false })).toMatchObject({
      cases: [{ expectedOutput: null, metrics: [] }],
      notes: [],
    });
  });

  it("does not invent an expected output for a blank cell, nor take a recorded answer for it", () => {
    expect(read("a.csv", lines("question,expected,output", "Q,,A")).cases[0]?.expectedOutput).toBeNull();
  });
});

describe("the mapping", () => {
  it.each([lines("Frage,Antwort", "Was?,Das"), lines("prompt,question,expected", "a,b,c")])(
    "asks when the prompt's column is ambiguous, and names the option",
    (csv) => expect(refusalOf(() => read("a.csv", csv)).message).toMatch(/--map "input=/),
  );

  it("follows overrides and still recognises the rest", () => {
    const mapping = [
      { field: "input", column: "frage" },
      { field: "expected_output", column: "Antwort" },
      { field: "variables.lang", column: "Sprache" },
      { field: "ignore", column: "id" },
    ];
    const file = read("a.csv", lines("id,Frage,Antwort,Sprache,tags", "1,Was?,Das,de,x"), { mapping });
    expect(file.cases[0]).toMatchObject({
      input: "Was?",
      expectedOutput: "Das",
      variables: { lang: "de" },
      tags: ["x"],
    });
    expect(fieldsOf(file)).toMatchObject({ id: "ignore", Frage: "input", tags: "tags" });
  });

  it.each([
    [{ field: "input", column: "nope" }, /no column "nope"/],
    [{ field: "nope", column: "a" }, /"nope" is not one of/],
  ])("refuses an override that names nothing", (override, message) => {
    expect(refusalOf(() => read("a.csv", lines("a,b", "1,2"), { mapping: [override] })).message).toMatch(message);
  });
});

describe("keys", () => {
  const keys = (...rows: string[]) => read("a.csv", lines(...rows)).cases.map(({ key }) => key);

  it("come from a key or id column, then from names", () => {
    expect(keys("id,name,input,expected", "007,A,x,y", ",Late refund,z,y")).toEqual(["007", "late-refund"]);
  });

  it("survive reordering, new rows and edited expectations", () => {
    const before = keys("input,expected", "What is C?,a", "What is C++?,b");
    const after = keys("input,expected", "New,c", "What is  C++? ,edited", "What is C?,a");
    expect(after.slice(1).reverse()).toEqual(before);
    expect(new Set(after).size).toBe(3);
  });

  it("tell cases with one name apart by their prompts, in any order", () => {
    const before = keys("name,input,expected", "Same,a,x", "Same,b,x");
    expect(keys("name,input,expected", "Same,b,x", "Same,a,x")).toEqual(before.toReversed());
    expect(before[0]).not.toBe(before[1]);
  });

  it("keep repeated rows, with a note", () => {
    const { cases, notes } = read("a.csv", lines("input,expected", "a,x", "a,y"));
    expect(cases[1]?.key).toBe(`${cases[0]?.key}-2`);
    expect(notes).toEqual([expect.stringMatching(/^Row 3: Repeats an earlier case/)]);
  });
});

describe("errors", () => {
  it("are all given at once, by row and column", () => {
    const csv = lines(
      "id,Question,Expected,Enabled,Context",
      "1,,x,,",
      "2,b,x,maybe,",
      "2,c,x,,",
      '3,d,x,,"[\'cut off"',
    );
    expect(refusalOf(() => read("a.csv", csv)).issues).toMatchObject([
      { row: 2, column: "Question", field: 'row 2, column "Question"' },
      { row: 3, column: "Enabled" },
      { row: 4, column: "id", message: expect.stringContaining("row 3") },
      { row: 5, column: "Context" },
    ]);
  });

  it("that are found later are placed too", () => {
    const file = read("a.csv", lines("Title", "Question,Best Answer,Metrics", "a,b,", "c,,Nope"));
    const issues = [
      { field: "cases.1.expectedOutput", message: "Required." },
      { field: "cases.1.metrics.0.name", message: "Unknown." },
    ];
    expect(invalidCases(file, issues).message).toBe(
      'row 4, column "Best Answer": Required. row 4, column "Metrics": metrics.0.name: Unknown.',
    );
  });

  it("do not include a long JSON number, which keeps its digits", () => {
    const { cases } = read("a.jsonl", '{"input": "2^64?", "ideal": 18446744073709551616}');
    expect(cases).toMatchObject([{ expectedOutput: "18446744073709551616" }]);
  });
});

describe("DeepEval", () => {
  it("has its contexts split at | and its tools read", () => {
    const csv = lines(
      "input,actual_output,expected_output,retrieval_context,context,expected_tools,name",
      'Q,Said,Wanted,r1|r2,c1|c2,"[{""name"": ""find"", ""inputParameters"": {""id"": 7}}]",First',
    );
    const { cases, notes } = read("a.csv", csv);
    expect(cases[0]).toMatchObject({
      name: "First",
      expectedOutput: "Wanted",
      context: ["c1", "c2"],
      expectedToolCalls: [{ name: "find", arguments: { id: 7 } }],
      metadata: { actual_output: "Said", retrieval_context: "r1|r2" },
    });
    expect(notes.join()).toContain("ToolCorrectness");
  });

  it("has its retrieval context used when it has no other", () => {
    const record = { input: "Q", expected_output: "A", context: null, retrieval_context: "r1|r2" };
    expect(read("a.jsonl", jsonl(record)).cases[0]?.context).toEqual(["r1", "r2"]);
  });
});

describe("Ragas", () => {
  it.each([
    ["Python", `['it\\'s, one', ""it's\\ntwo \\xe9""]`],
    ["NumPy", `['it\\'s, one'\n ""it's\\ntwo \\xe9""]`],
    ["JSON", `[""it's, one"", ""it's\\ntwo \\u00e9""]`],
  ])("has its contexts read from a %s list", (_, cell) => {
    const file = read("a.csv", lines(",question,answer,ground_truth,contexts", `0,Q,Said,Wanted,"${cell}"`));
    expect(file.cases[0]).toMatchObject({ expectedOutput: "Wanted", context: ["it's, one", "it's\ntwo é"] });
    expect(file.cases[0]?.metadata).toEqual({ answer: "Said" });
  });

  it("never has its answer taken for the expected output", () => {
    const file = read("a.csv", lines("question,answer,contexts", "Q,Said,['c']"));
    expect(fieldsOf(file).answer).toBe("metadata.answer");
    expect(file.cases[0]?.expectedOutput).not.toBe("Said");
  });
});

describe("OpenAI evals", () => {
  it("has its messages split into history and prompt", () => {
    const input = [
      { role: "system", content: "Be brief." },
      { role: "system", name: "example_user", content: "1+1" },
      { role: "system", name: "example_assistant", content: "2" },
      { role: "user", content: "2+2" },
    ];
    const lone = { input: [{ role: "system", content: "3+3" }], ideal: ["6", "six"] };
    const { cases } = read("a.jsonl", jsonl({ input, ideal: ["4"] }, lone));
    expect(cases[0]).toMatchObject({ input: "2+2", expectedOutput: "4" });
    expect(cases[0]?.history.map(({ role }) => role)).toEqual(["system", "user", "assistant"]);
    expect(cases[1]).toMatchObject({
      input: "3+3",
      history: [],
      expectedOutput: "Any one of these answers:\n- 6\n- six",
    });
  });

  it("refuses a message that is not text", () => {
    const record = { input: [{ role: "user", content: [{ type: "image_url", image_url: {} }] }], ideal: "x" };
    expect(refusalOf(() => read("a.jsonl", jsonl(record))).message).toMatch(/Message 1 must hold text/);
  });
});

describe("other shapes", () => {
  it.each([
    ["LangSmith", { id: "k", inputs: { question: "Q", lang: "de" }, outputs: { answer: "A" } }],
    ["Langfuse", { id: "k", input: { question: "Q", lang: "de" }, expectedOutput: "A" }],
    ["the REST API", { id: "k", input_prompt: "Q", variables: { lang: "de" }, expected_output: "A" }],
  ])("reads a case from %s", (_, record) => {
    const expected = { key: "k", input: "Q", variables: { lang: "de" }, expectedOutput: "A" };
    expect(read("a.json", JSON.stringify([record])).cases[0]).toMatchObject(expected);
  });

  it("applies the REST API's thresholds", () => {
    const record = { input: "Q", expected: "A", metrics: ["Bias"], metric_thresholds: { Bias: 0 } };
    expect(read("a.jsonl", jsonl(record)).cases[0]?.metrics).toEqual([
      { name: "Bias", label: null, threshold: 0, options: {} },
    ]);
  });
});
