import type { ResolvedTarget } from "../../../engine/generation/types.ts";
import type { MetricChoice } from "../../../engine/judging/types.ts";
import type { ModelSettings } from "../../../engine/providers/types.ts";
import { laterFields } from "../../../platform/core/later-fields.ts";
import { columnDecoder, type Run } from "../../../platform/db/client.ts";
import { type GradedPart, type Grading, gradedParts, metricsFor } from "../../catalog/content/grading.ts";
import type { CaseContent } from "../../catalog/content/input.ts";
import { upgradeChoices } from "../../catalog/content/stored.ts";
import { upgradeTarget } from "../../catalog/targets/upgrade.ts";
import { upgradeModel } from "../../models/pin.ts";
import type { RunWarning } from "./warnings.ts";

/** All that a run pinned when it was accepted, apart from its cases. Later edits cannot reach it. It holds no secret. */
export interface Plan {
  target: ResolvedTarget;
  /** Null when each case is graded by its own metrics alone. */
  grading: Grading | null;
  /** The pass rate, in percent, that the run must reach. */
  passThreshold: number;
  /** For cases that have no judge of their own. */
  defaultJudge: ModelSettings | null;
  /** The cases' own judges, by id. */
  judges: Record<string, ModelSettings>;
  /** The models that cases choose to play their users, by id. */
  userModels: Record<string, ModelSettings>;
  /** Set for a run that only scores stored answers. `metrics`, if given, replace each case's. */
  rescoring: { metrics: MetricChoice[] | null } | null;
  /** Set when those answers are judged against another run's, in place of any metric. */
  pairwise: PairwisePlan | null;
  /** How its cases were chosen. Null for a run of release 1.0, which did not record it. */
  selection: Selection | null;
  /** Its name as a variant in an experiment. A retry or a new scoring of such a run has it too. */
  variant: string | null;
  cap: CostCap | null;
  /** What was amiss in the request, as far as the stored cases cannot show it. */
  warnings: RunWarning[];
}

/** The most that a run may cost. */
export interface CostCap {
  maxCost: number;
  /** Set when the runs of an experiment have one cap between them. */
  experimentId: string | null;
}

export interface PairwisePlan {
  baselineId: string;
  /** Null leaves it to each case. */
  rubric: string | null;
  /** How many cases were edited between the runs, or are in only one. */
  leftOut: number;
}

export interface Selection {
  /** Sorted. Empty when they played no part. */
  tags: string[];
  /** Whether the cases were picked one by one. */
  isPicked: boolean;
  /** Set when only some of the cases that were asked for were drawn. */
  sample?: { size: number; outOf: number };
}

export function selectionOf(tags: string[], isPicked = false): Selection {
  return { tags: [...new Set(tags)].sort(), isPicked };
}

const PLAN = laterFields<Plan>({
  userModels: {},
  pairwise: null,
  selection: null,
  variant: null,
  cap: null,
  warnings: [],
});

const decodePlan = columnDecoder<Plan>((stored) => {
  const { target, grading, defaultJudge, judges, rescoring } = stored;
  return {
    ...PLAN.upgrade(stored),
    target: upgradeTarget(target),
    grading: grading && { ...grading, metrics: upgradeChoices(grading.metrics) },
    defaultJudge: defaultJudge && upgradeModel(defaultJudge),
    judges: upgradeModels(judges),
    userModels: upgradeModels(stored.userModels ?? {}),
    rescoring: rescoring && { metrics: rescoring.metrics && upgradeChoices(rescoring.metrics) },
  };
});

function upgradeModels(byId: Record<string, ModelSettings>): Record<string, ModelSettings> {
  return Object.fromEntries(Object.entries(byId).map(([id, model]) => [id, upgradeModel(model)]));
}

export function planOf(run: Pick<Run, "plan">): Plan {
  return decodePlan(run.plan);
}

export function isVariant(run: Run): boolean {
  return planOf(run).variant !== null;
}

/** Whether a run is known to have been asked for only some of its suite's, target's or file's cases. */
export function isNarrowed(run: Run): boolean {
  const { selection, rescoring } = planOf(run);
  if (selection) return selection.isPicked || selection.tags.length > 0 || selection.sample !== undefined;
  return run.suiteId !== null && run.suiteFingerprint === null && !rescoring;
}

export function plannedMetrics(plan: Plan, content: CaseContent): MetricChoice[] {
  return plan.rescoring?.metrics ?? metricsFor(plan.grading, content);
}

/** Metrics that a run is scored again by replace those of the turns too. */
export function plannedParts(plan: Plan, content: CaseContent): GradedPart[] {
  const metrics = plan.rescoring?.metrics;
  return metrics ? [{ turn: null, expected: content, metrics }] : gradedParts(plan.grading, content);
}

export function plannedUserModel(
  plan: Plan,
  userModelId: string | null,
  judgeModelId: string | null,
): ModelSettings | null {
  return userModelId === null ? plannedJudge(plan, judgeModelId) : (plan.userModels[userModelId] ?? null);
}

export function plannedJudge(plan: Plan, judgeModelId: string | null): ModelSettings | null {
  return judgeModelId === null ? plan.defaultJudge : (plan.judges[judgeModelId] ?? null);
}
