import type { FieldMap } from "@pothos/core";
import { countTestCases, getTestCase, listTestCases } from "../../../domain/catalog/cases/cases.ts";
import { type Owner, targetAsOwner } from "../../../domain/catalog/cases/owner.ts";
import { ABOUT_CASE } from "../../../domain/catalog/content/about.ts";
import { type TestCounts as TestCountsValue, testCounts } from "../../../domain/results/runs/latest.ts";
import type { TestCase as TestCaseRow } from "../../../platform/db/client.ts";
import { builder, type ObjectType } from "../builder.ts";
import { type CountedConnection, countedConnectionType } from "../connection.ts";
import { pageOfTestCases } from "../test-case-page.ts";
import { CaseContent } from "./case-content.ts";
import { Target } from "./targets.ts";

export const TestCase: ObjectType<TestCaseRow> = builder.prismaObject("TestCase", {
  description: "A prompt, what is expected of the answer, and the metrics that score it.",
  authScopes: { scope: "test_case:read" },
  interfaces: [CaseContent],
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    targetId: t.exposeID("targetId", { nullable: true, description: "The id of its target, unless it is a suite's." }),
    target: t.relation("target", { nullable: true, description: "Its target, unless it is a suite's." }),
    suiteId: t.exposeID("suiteId", { nullable: true, description: "The id of its suite, if it is in one." }),
    judgeModelId: t.exposeID("judgeModelId", { nullable: true, description: ABOUT_CASE.judgeModelId }),
    judgeModel: t.relation("judgeModel", { nullable: true, description: "Its own judge, if it names one." }),
    metadata: t.expose("metadata", { type: "JSON", description: ABOUT_CASE.metadata }),
    enabled: t.exposeBoolean("enabled", { description: ABOUT_CASE.enabled }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was made." }),
    updatedAt: t.expose("updatedAt", { type: "DateTime", description: "When it last changed." }),
  }),
});

export const TestCaseConnection: ObjectType<CountedConnection<TestCaseRow>> = countedConnectionType(TestCase);

const TestCounts = builder.objectRef<TestCountsValue>("TestCounts").implement({
  description: "Enabled cases, by their latest result that was not cancelled.",
  fields: (t) => ({
    passing: t.exposeInt("passing", { description: "Every trial passed." }),
    failing: t.exposeInt("failing", { description: "A trial failed or errored." }),
    running: t.exposeInt("running", { description: "Queued or running." }),
    neverRun: t.exposeInt("neverRun", { description: "No result yet." }),
  }),
});

/** Gives a target or a suite the fields for its cases. */
export function ownsCases<Row>(type: ObjectType<Row>, asOwner: (row: Row) => Owner): void {
  builder.objectFields(
    type,
    (t): FieldMap => ({
      testCases: t.field({
        type: TestCaseConnection,
        description: "Its own cases, oldest first.",
        args: {
          ...t.arg.connectionArgs(),
          search: t.arg.string({ description: "Only those whose name holds this text." }),
          tag: t.arg.string({ description: "Only those with this tag." }),
          enabled: t.arg.boolean({ description: "Only the enabled ones, or only the others." }),
        },
        resolve: async (row, args, { caller }, info) => ({
          ...(await pageOfTestCases(caller, args, info, (page) => listTestCases(caller, asOwner(row), args, page))),
          count: () => countTestCases(caller, asOwner(row), args),
        }),
      }),
      testCounts: t.field({
        type: TestCounts,
        description: "How its own cases stand.",
        resolve: (row, _, { caller }) => testCounts(caller, asOwner(row)),
      }),
    }),
  );
}

ownsCases(Target, targetAsOwner);

builder.queryField("testCase", (t) =>
  t.field({
    type: TestCase,
    description: "One test case.",
    args: { id: t.arg.id({ required: true, description: "The case's id." }) },
    resolve: (_, { id }, { caller }) => getTestCase(caller, id),
  }),
);
