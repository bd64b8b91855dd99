import type { FieldMap } from "@pothos/core";
import { type Owner, suiteAsOwner, targetAsOwner } from "../../../domain/catalog/cases/owner.ts";
import { countFoundCases, findCases, liveCounts } from "../../../domain/gates/coverage/live-cases.ts";
import {
  type LiveResult as LiveResultValue,
  type LiveState as LiveStateValue,
  liveResults,
} from "../../../domain/gates/coverage/live-results.ts";
import { inBatches } from "../batch.ts";
import { builder, enumType, type ObjectType } from "../builder.ts";
import { pageOfTestCases } from "../test-case-page.ts";
import { CaseRun } from "./case-runs.ts";
import { TestCase, TestCaseConnection } from "./cases.ts";
import { Suite } from "./suites.ts";
import { Target } from "./targets.ts";

const STATES = {
  PASSING: "Every trial passed, within 90 days.",
  FAILED: "A trial failed.",
  ERRORED: "A trial errored, and none failed.",
  RUNNING: "It is queued or running.",
  STALE: "Its results are of other versions, of the case as it once was, or too old.",
  NEVER_RUN: "It has never had a result.",
};

const LiveState = enumType("LiveState", "How a case does on the live version of its target.", STATES);

const LiveResult = builder.objectRef<LiveResultValue>("LiveResult").implement({
  description: "The newest result of a case, as it is now, on the live version. Cancelled runs do not count.",
  fields: (t) => ({
    state: t.expose("state", { type: LiveState, description: "What it comes to." }),
    caseRun: t.expose("caseRun", { type: CaseRun, nullable: true, description: "Its worst trial, if it has one." }),
  }),
});

const LiveCounts = builder.objectRef<Record<LiveStateValue, number>>("LiveCounts").implement({
  description: "Enabled cases, by how they do on the live version.",
  fields: (t) => ({
    passing: t.exposeInt("PASSING", { description: STATES.PASSING }),
    failed: t.exposeInt("FAILED", { description: STATES.FAILED }),
    errored: t.exposeInt("ERRORED", { description: STATES.ERRORED }),
    running: t.exposeInt("RUNNING", { description: STATES.RUNNING }),
    stale: t.exposeInt("STALE", { description: STATES.STALE }),
    neverRun: t.exposeInt("NEVER_RUN", { description: STATES.NEVER_RUN }),
  }),
});

const liveResult = inBatches(liveResults);

builder.objectField(TestCase, "liveResult", (t) =>
  t.field({
    type: LiveResult,
    description: "How it does on the live version, whatever has been run on a draft or an older version since.",
    resolve: (testCase, _, context) => liveResult(context, testCase),
  }),
);

hasLiveResults(Target, targetAsOwner);
hasLiveResults(Suite, suiteAsOwner);

function hasLiveResults<Row>(type: ObjectType<Row>, asOwner: (row: Row) => Owner): void {
  builder.objectFields(
    type,
    (t): FieldMap => ({
      liveCounts: t.field({
        type: LiveCounts,
        description: "How its own cases do on the live version.",
        resolve: (row, _, { caller }) => liveCounts(caller, asOwner(row)),
      }),
      findCases: t.field({
        type: TestCaseConnection,
        description: "Its own cases, oldest first, by what they say and how they do on the live version.",
        args: {
          ...t.arg.connectionArgs(),
          text: t.arg.string({
            description: "Only those with this text in their name, key, prompts, expected output or live answer.",
          }),
          tag: t.arg.string({ description: "Only those with this tag." }),
          state: t.arg({ type: LiveState, description: "Only the enabled ones in this state." }),
        },
        resolve: async (row, args, { caller }, info) => ({
          ...(await pageOfTestCases(caller, args, info, (page) => findCases(caller, asOwner(row), args, page))),
          count: () => countFoundCases(caller, asOwner(row), args),
        }),
      }),
    }),
  );
}
