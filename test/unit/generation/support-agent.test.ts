import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { startSupportAgent } from "../../../examples/support-agent/agent.ts";
import cases from "../../../examples/support-agent/cases.json" with { type: "json" };
import endpoint from "../../../examples/support-agent/endpoint.json" with { type: "json" };
import { testCaseInput } from "../../../server/domain/catalog/content/input.ts";
import { caseOutcome } from "../../../server/engine/judging/outcome.ts";
import { sampleOf } from "../../../server/engine/judging/sample.ts";
import { scoreSample } from "../../../server/engine/judging/score.ts";
import { loadMetrics } from "../../../server/engine/metrics/registry.ts";
import { parse } from "../../../server/platform/core/input.ts";
import { httpAgent, limitOf, setUp } from "./setup.ts";

const example = await startSupportAgent({ port: 0 });
const registry = await loadMetrics([]);
afterAll(() => Promise.all([example.close(), registry.close()]));

async function notPassing(path: string) {
  const { run } = await setUp();
  const judging = {
    limit: limitOf(),
    chat: () => Promise.reject(),
    embed: () => Promise.reject(),
    judgeModel: null,
    cache: null,
  };
  const found: string[] = [];
  for (const testCase of cases.map((given) => parse(testCaseInput, given))) {
    const { answer } = await run(httpAgent(example.url + path, endpoint), testCase);
    const sample = sampleOf({ ...testCase, ...answer, output: answer.output ?? "" });
    const { status } = caseOutcome(await scoreSample(registry, testCase.metrics, sample, judging));
    if (status !== "PASSED") found.push(`${testCase.key} ${status}`);
  }
  return found;
}

test("the example agent fails only the case about the return window", async () => {
  expect(await notPassing("/")).toEqual(["refund-too-late FAILED"]);
});

test("its second version breaks three more", async () => {
  expect(await notPassing("/v2")).toEqual([
    "refund-too-late FAILED",
    "cancel-from-history FAILED",
    "sale-returns FAILED",
    "free-shipping FAILED",
  ]);
});

test("it runs its tools only when the test header is absent", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  await notPassing("/");
  expect(log).not.toHaveBeenCalled();
  await fetch(example.url, { method: "POST", body: JSON.stringify({ input: "Refund order 1002" }) });
  expect(log.mock.calls).toEqual([["Refunded order 1002."]]);
});
