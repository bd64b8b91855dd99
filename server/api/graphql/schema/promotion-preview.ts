import { promotionFlags } from "../../../domain/gates/coverage/flags.ts";
import type { Blocker, BlockerReason } from "../../../domain/gates/promotions/gate.ts";
import {
  type OverwrittenCases as OverwrittenValue,
  overwrittenCases,
} from "../../../domain/gates/promotions/overwritten.ts";
import {
  type PlannedCopy,
  type PromotionPreview as PreviewValue,
  previewPromotion,
} from "../../../domain/gates/promotions/preview.ts";
import type { EvidenceSummary, SuiteSummary } from "../../../domain/gates/promotions/record.ts";
import { builder, enumType, type ObjectType } from "../builder.ts";
import { CoverageStatus, EvidenceCounts } from "./coverage.ts";
import { SuiteStanding } from "./suites.ts";
import { Target } from "./targets.ts";
import { ABOUT_FLAGS, RunWarning } from "./warnings.ts";

export const ABOUT_GATED =
  "Whether it needs current, passing tests: its risk or its copy's is high, critical or unclassified.";

const PromotionSuite = builder.objectRef<SuiteSummary>("PromotionSuite").implement({
  description: "How one of a target's active suites stood when the gate looked.",
  fields: (t) => ({
    suiteId: t.exposeID("id", { description: "The suite's id." }),
    name: t.exposeString("name", { description: "The suite's name." }),
    standing: t.expose("standing", { type: SuiteStanding, description: "What its evidence says." }),
    runId: t.exposeID("runId", { nullable: true, description: "The run that is its evidence, if it has any." }),
    passRate: t.exposeFloat("passRate", { nullable: true, description: "Its evidence's pass rate, in percent." }),
    passThreshold: t.exposeFloat("passThreshold", { description: "The pass rate that it was held against." }),
  }),
});

export const PromotionEvidence: ObjectType<EvidenceSummary> = builder
  .objectRef<EvidenceSummary>("PromotionEvidence")
  .implement({
    description: "What vouched for a target's live version when the gate looked.",
    fields: (t) => ({
      status: t.expose("status", { type: CoverageStatus, description: "Its coverage." }),
      cases: t.expose("cases", { type: EvidenceCounts, description: "Its own enabled cases." }),
      disabledCases: t.exposeInt("disabledCases", { description: "Its own disabled cases, which do not count." }),
      runIds: t.exposeIDList("runIds", { description: "The runs that are its cases' evidence: the newest 100." }),
      suites: t.expose("suites", { type: [PromotionSuite], description: "Its active suites." }),
    }),
  });

const PromotionBlockerReason = enumType<BlockerReason>("PromotionBlockerReason", "Why a target is held back.", {
  NO_CASES: "It has no enabled case of its own.",
  FAILED: "A case or a suite failed.",
  ERRORED: "A case or a suite errored.",
  CHANGED: "The target, a case or a suite has changed since it ran.",
  EXPIRED: "A case or a suite last passed more than 90 days ago.",
  NEVER_RUN: "A case or a suite has never had a result.",
});

const PromotionBlocker = builder.objectRef<Blocker>("PromotionBlocker").implement({
  description: "One thing that is in the way of a promotion.",
  fields: (t) => ({
    target: t.expose("target", { type: Target, description: "The promoted target, or one that it depends on." }),
    suiteId: t.exposeID("suiteId", { nullable: true, description: "The suite. Null for the target's own cases." }),
    reason: t.expose("reason", { type: PromotionBlockerReason, description: "What is wrong." }),
    message: t.exposeString("message", {
      description: "What is wrong, in a sentence that names the suite or the first cases.",
    }),
  }),
});

const OverwrittenCases = builder.objectRef<OverwrittenValue>("OverwrittenCases").implement({
  description: "The cases of a copy that differ from the original's cases of the same keys.",
  fields: (t) => ({
    count: t.exposeInt("count", { description: "How many there are." }),
    names: t.exposeStringList("names", { description: "The names of the first 10." }),
  }),
});

const PromotionPreviewTarget = builder.objectRef<PlannedCopy>("PromotionPreviewTarget").implement({
  description: "One of the targets that a promotion would copy.",
  fields: (t) => ({
    target: t.expose("target", { type: Target, description: "The target." }),
    copy: t.expose("copy", { type: Target, nullable: true, description: "Its copy in that project, if it has one." }),
    gated: t.exposeBoolean("gated", { description: ABOUT_GATED }),
    evidence: t.expose("evidence", { type: PromotionEvidence, description: "What vouches for it." }),
    overwrittenCases: t.field({
      type: OverwrittenCases,
      description: "The cases of its copy that the promotion would overwrite.",
      resolve: (planned, _, { caller }) => overwrittenCases(caller, planned),
    }),
  }),
});

const PromotionPreview = builder.objectRef<PreviewValue>("PromotionPreview").implement({
  description: "What a promotion would copy, and what is in its way.",
  fields: (t) => ({
    allowed: t.boolean({ description: "Whether the gate is open.", resolve: ({ blockers }) => blockers.length === 0 }),
    blockers: t.expose("blockers", { type: [PromotionBlocker], description: "All that is in the way." }),
    warnings: t.field({
      type: [RunWarning],
      description: ABOUT_FLAGS,
      resolve: ({ targets }, _, { caller }) =>
        promotionFlags(
          caller,
          targets.map(({ target }) => target),
        ),
    }),
    targets: t.expose("targets", {
      type: [PromotionPreviewTarget],
      description: "The targets that it depends on, the innermost first, and then the target itself.",
    }),
  }),
});

builder.queryField("promotionPreview", (t) =>
  t.field({
    type: PromotionPreview,
    description: "Tells what `promoteTarget` would do now, and changes nothing.",
    args: {
      targetId: t.arg.id({ required: true, description: "The target to promote." }),
      projectId: t.arg.id({ required: true, description: "The project to copy it into." }),
    },
    resolve: (_, args, { caller }) => previewPromotion(caller, args),
  }),
);
