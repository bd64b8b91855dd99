import { expect, test } from "vitest";
import {
  defaultJudge,
  endpointsOf,
  isolationOf,
  modelsOf,
  testStepsOf,
  toolsOf,
} from "../../../server/engine/generation/inspect.ts";
import { modelOn } from "../../support/model-server.ts";
import { agent, endpoint, httpAgent, team, workflow } from "./setup.ts";

const [own, first] = [modelOn({ url: "own" }), modelOn({ url: "first" })];
const tools = [{ name: "find", description: null, parameters: null }];
const inner = team("Inner", "ROUTE", { a: agent("A", { tools }), b: agent("B", { model: first, tools }) });
const outer = team("Outer", "ROUTE", { inner, again: inner }, { model: own });
const flow = workflow(
  { name: "1", type: "http", endpoint: endpoint("one") },
  { name: "2", type: "target", target: outer },
  { name: "3", type: "target", target: team("T", "ROUTE", { a: httpAgent("one"), b: httpAgent("two") }) },
  { name: "4", type: "test", metrics: [], expectedOutput: null, rubric: null },
);

test("the default judge is the first member's model, and a team's own only when no member has one", () => {
  expect([outer, flow].map(defaultJudge)).toEqual([first, first]);
  expect(defaultJudge(team("T", "ROUTE", { a: agent("A") }, { model: own }))).toBe(own);
  expect(defaultJudge(httpAgent("one"))).toBeNull();
});

test("one URL at any depth makes isolation cooperative", () => {
  expect([outer, team("T", "ROUTE", { outer, remote: httpAgent("one") })].map(isolationOf)).toEqual([
    "ENFORCED",
    "COOPERATIVE",
  ]);
});

test("models, endpoints, tools and test steps are found at any depth, once each", () => {
  expect(modelsOf(flow)).toEqual([own, first]);
  expect(endpointsOf(flow).map(({ id }) => id)).toEqual(["one", "two"]);
  expect(toolsOf(flow)).toEqual(tools);
  expect(testStepsOf(flow).map(({ name }) => name)).toEqual(["4"]);
});
