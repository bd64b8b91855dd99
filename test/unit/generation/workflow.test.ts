import { expect, test, vi } from "vitest";
import type { GenerationContext, Step } from "../../../server/engine/generation/types.ts";
import type { Score } from "../../../server/engine/judging/types.ts";
import { NO_USAGE } from "../../../server/platform/core/usage.ts";
import { agent, endpoint, setUp, workflow } from "./setup.ts";

const check: Step = { name: "Check", type: "test", metrics: [], expectedOutput: null, rubric: null };
const httpStep = (name: string, url: string): Step => ({ name, type: "http", endpoint: endpoint(url) });

const base = {
  metric: "M",
  metricVersion: "1",
  threshold: 1,
  step: null,
  judgeModel: null,
  usage: NO_USAGE,
  cached: false,
};
const scored = (passed: boolean): Score => ({
  ...base,
  status: "SCORED",
  value: +passed,
  passed,
  reason: "",
  verdicts: [],
  details: null,
});
const errored: Score = { ...base, status: "ERRORED", error: { code: "METRIC_FAILED", message: "" }, rawReply: null };
const skipped: Score = { ...base, status: "SKIPPED", reason: "" };

test("each step is fed the one before, and its input, output and status are kept", async () => {
  const { run, model, http } = await setUp({ model: () => "Draft", http: () => ({ status: 201, body: "Final" }) });
  const scoreStep = vi.fn<GenerationContext["scoreStep"]>(async () => [scored(true), skipped]);
  const target = workflow(
    { name: "Write", type: "target", target: agent("A", { model }) },
    check,
    httpStep("Send", http.url),
  );
  const { answer, fault } = await run(target, {}, { scoreStep });
  expect(fault).toBeNull();
  expect(answer).toMatchObject({
    output: "Final",
    statusCode: 201,
    toolCalls: null,
    usage: { calls: 1 },
    stepScores: [{ step: "Check" }, { step: "Check" }],
    steps: [
      { name: "Write", kind: "AGENT", status: "PASSED", input: "Hi", output: "Draft", statusCode: null },
      { name: "Check", kind: "TEST", status: "PASSED", input: "Draft", output: "Draft" },
      { name: "Send", kind: "HTTP", status: "PASSED", input: "Draft", output: "Final", statusCode: 201 },
    ],
  });
  expect(scoreStep.mock.calls[0]?.[1]).toMatchObject({ output: "Draft", toolCalls: [] });
  expect(http.requests[0]?.body).toEqual({ input: "Draft" });
});

test.each<[string, Score[]]>([
  ["FAILED", [errored, scored(false)]],
  ["ERRORED", [errored, scored(true)]],
])("a test step that is %s stops the workflow with the text so far", async (status, scores) => {
  const { run, http } = await setUp();
  const generated = await run(
    workflow(httpStep("One", http.url), check, httpStep("Two", http.url)),
    {},
    { scoreStep: async () => scores },
  );
  expect(generated).toMatchObject({
    fault: null,
    answer: { output: "OK", steps: [{}, { status }], stepScores: [{}, {}] },
  });
  expect(http.requests).toHaveLength(1);
});

test("a test step that scores nothing cannot let the case pass", async () => {
  const { run, http } = await setUp();
  const { fault } = await run(workflow(check, httpStep("One", http.url)), {}, { scoreStep: async () => [skipped] });
  expect(fault).toMatchObject({ code: "NOTHING_SCORED", message: expect.stringContaining('Step "Check"') });
});

test("an error status is the result when one is expected, and otherwise an error that names the step", async () => {
  const { run, http } = await setUp({
    http: ({ path }) => (path === "/missing" ? { status: 404, body: "Gone" } : "OK"),
  });
  const target = workflow(httpStep("Look up", `${http.url}/missing`), httpStep("Next", http.url));
  expect(await run(target, {}, { expectsStatus: true })).toMatchObject({
    fault: null,
    answer: { output: "Gone", statusCode: 404, steps: [{}] },
  });
  expect(await run(target)).toMatchObject({
    fault: { code: "ENDPOINT_STATUS", message: expect.stringMatching(/^Step "Look up": .*404/) },
    answer: { output: null, steps: [{ status: "ERRORED", statusCode: 404, output: null }] },
  });
});

test("an unreachable step is an error even when a status is expected", async () => {
  const { run, http } = await setUp();
  await http.close();
  const { fault } = await run(workflow(httpStep("Send", http.url)), {}, { expectsStatus: true });
  expect(fault).toMatchObject({ code: "ENDPOINT_UNREACHABLE", message: expect.stringContaining('Step "Send"') });
});
