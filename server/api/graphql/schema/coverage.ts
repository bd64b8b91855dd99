import { activeSuites } from "../../../domain/catalog/suites/suites.ts";
import { type CaseEvidence as CaseEvidenceValue, caseEvidence } from "../../../domain/gates/coverage/case-evidence.ts";
import {
  type Coverage as CoverageValue,
  coverageOf,
  getCoverage,
  type TargetCoverage as TargetCoverageValue,
} from "../../../domain/gates/coverage/coverage.ts";
import { caseFlags, targetFlags } from "../../../domain/gates/coverage/flags.ts";
import { rerunStale } from "../../../domain/gates/coverage/rerun.ts";
import { inBatches } from "../batch.ts";
import { builder, type EnumType, enumType, type ObjectType } from "../builder.ts";
import { TestCase } from "./cases.ts";
import { Run } from "./runs.ts";
import { Suite } from "./suites.ts";
import { Target } from "./targets.ts";
import { ABOUT_FLAGS, RunWarning } from "./warnings.ts";

type Counts = TargetCoverageValue["cases"];

const STATUSES = {
  NO_CASES: "No enabled case.",
  NEVER_RUN: "No case has ever had a result.",
  FAILING: "Some case's evidence failed or errored.",
  STALE: "Some case lacks current evidence.",
  PASSING: "Every case has current, passing evidence.",
};

export const CoverageStatus: EnumType<TargetCoverageValue["status"]> = enumType(
  "CoverageStatus",
  "What a target's own cases say about its live version.",
  STATUSES,
);

const STANDINGS = {
  PASSING: "Every trial passed, within 90 days.",
  FAILED: "A trial failed.",
  ERRORED: "A trial errored.",
  CHANGED: "The target or the case has changed since it ran.",
  EXPIRED: "It passed, more than 90 days ago.",
  NEVER_RUN: "It has never had a result.",
};

const REVISION_NOTE = "A deploy behind a URL counts as a change only if the target's `revision` is set on each one.";

const CaseStanding = enumType("CaseStanding", "What a case says about its target's live version.", STANDINGS);

const flagsOfCase = inBatches(caseFlags);
const flagsOfTarget = inBatches(targetFlags);

const CaseEvidence = builder.objectRef<CaseEvidenceValue>("CaseEvidence").implement({
  description: `The newest finished run of today's case on today's target. ${REVISION_NOTE}`,
  fields: (t) => ({
    standing: t.expose("standing", { type: CaseStanding, description: "What it comes to." }),
    run: t.expose("run", { type: Run, nullable: true, description: "The run that is the evidence, if there is one." }),
    warnings: t.field({
      type: [RunWarning],
      description: ABOUT_FLAGS,
      resolve: ({ testCase }, _, context) => flagsOfCase(context, testCase),
    }),
  }),
});

export const EvidenceCounts: ObjectType<Counts> = builder.objectRef<Counts>("EvidenceCounts").implement({
  description: "Enabled cases by their evidence: the newest finished run of today's case on today's target.",
  fields: (t) => ({
    passing: t.exposeInt("PASSING", { description: STANDINGS.PASSING }),
    failed: t.exposeInt("FAILED", { description: STANDINGS.FAILED }),
    errored: t.exposeInt("ERRORED", { description: STANDINGS.ERRORED }),
    changed: t.exposeInt("CHANGED", { description: STANDINGS.CHANGED }),
    expired: t.exposeInt("EXPIRED", { description: STANDINGS.EXPIRED }),
    neverRun: t.exposeInt("NEVER_RUN", { description: STANDINGS.NEVER_RUN }),
  }),
});

const TargetCoverage = builder.objectRef<TargetCoverageValue>("TargetCoverage").implement({
  description: `How well a target's own cases vouch for its live version. ${REVISION_NOTE}`,
  authScopes: { scope: "run:read" },
  fields: (t) => ({
    target: t.expose("target", { type: Target, description: "The target." }),
    status: t.expose("status", { type: CoverageStatus, description: "The first that applies." }),
    cases: t.expose("cases", { type: EvidenceCounts, description: "The cases behind that status." }),
    warnings: t.field({
      type: [RunWarning],
      description: ABOUT_FLAGS,
      resolve: ({ target }, _, context) => flagsOfTarget(context, target),
    }),
  }),
});

const CoverageSummary = builder.objectRef<CoverageValue["summary"]>("CoverageSummary").implement({
  description: "Targets, by the status of their coverage.",
  fields: (t) => ({
    noCases: t.exposeInt("NO_CASES", { description: STATUSES.NO_CASES }),
    neverRun: t.exposeInt("NEVER_RUN", { description: STATUSES.NEVER_RUN }),
    failing: t.exposeInt("FAILING", { description: STATUSES.FAILING }),
    stale: t.exposeInt("STALE", { description: STATUSES.STALE }),
    passing: t.exposeInt("PASSING", { description: STATUSES.PASSING }),
  }),
});

const Coverage = builder.objectRef<CoverageValue & { projectId?: string | null }>("Coverage").implement({
  description: "Which targets are passing, failing, stale, never run or without cases.",
  fields: (t) => ({
    summary: t.expose("summary", { type: CoverageSummary, description: "The counts." }),
    targets: t.expose("targets", { type: [TargetCoverage], description: "Each target, oldest first." }),
    suites: t.field({
      type: [Suite],
      description: "Each active suite, oldest first. `summary` does not count them.",
      resolve: ({ projectId }, _, { caller }) => activeSuites(caller, projectId),
    }),
  }),
});

const targetCoverage = inBatches(coverageOf);

builder.objectField(Target, "coverage", (t) =>
  t.field({
    type: TargetCoverage,
    description: "How well its own cases vouch for its live version.",
    resolve: (target, _, context) => targetCoverage(context, target),
  }),
);

const evidence = inBatches(caseEvidence);

builder.objectField(TestCase, "evidence", (t) =>
  t.field({
    type: CaseEvidence,
    nullable: true,
    description: "What it counts as in coverage and promotion. Null when it is disabled or in a suite.",
    resolve: (testCase, _, context) => evidence(context, testCase),
  }),
);

builder.queryField("coverage", (t) =>
  t.field({
    type: Coverage,
    description: "The coverage of the workspace, or of one project.",
    args: { projectId: t.arg.id({ description: "Only this project's targets." }) },
    resolve: async (_, { projectId }, { caller }) => ({ ...(await getCoverage(caller, projectId)), projectId }),
  }),
);

builder.mutationField("rerunStale", (t) =>
  t.field({
    type: [Run],
    description: "Runs every case and active suite that is stale or has never run, unless it is being run already.",
    args: {
      projectId: t.arg.id({ description: "Only this project's." }),
      targetId: t.arg.id({ description: "Only this target's." }),
      includeFailing: t.arg.boolean({ description: "Also rerun what failed or errored." }),
    },
    resolve: (_, args, { caller }) => rerunStale(caller, args),
  }),
);
