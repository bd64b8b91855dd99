import { z } from "zod";
import { modelFingerprint } from "../../../engine/providers/fingerprint.ts";
import type { ModelSettings } from "../../../engine/providers/types.ts";
import { invalidInput, Refusal } from "../../../platform/core/errors.ts";
import { id, parse, withDefault } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { type Run, referenced } from "../../../platform/db/client.ts";
import { metricChoiceInput } from "../../catalog/content/input.ts";
import { metricIssues } from "../../catalog/content/rules.ts";
import { suiteFingerprints } from "../../catalog/suites/fingerprint.ts";
import { findSuite } from "../../catalog/suites/suites.ts";
import { entryOf } from "../../catalog/targets/catalog.ts";
import { targetFingerprint } from "../../catalog/targets/fingerprint.ts";
import { pinTarget } from "../../catalog/targets/resolve.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { versionOf } from "../../catalog/targets/versions.ts";
import { findModel } from "../../models/models.ts";
import { type PinnedModel, pinModel } from "../../models/pin.ts";
import { amountInput } from "../../models/prices.ts";
import { type Caller, requireScope, withSharedLock } from "../../workspaces/caller.ts";
import { createRun, type NewRun } from "./create.ts";
import { capOf } from "./max-cost.ts";
import { isOutdated } from "./outdated.ts";
import { planOf } from "./plan.ts";
import { findRun, labelsOf } from "./runs.ts";
import { rescoredCases, retriedCases } from "./sources.ts";

const rescoreInput = z.strictObject({
  metrics: withDefault(z.array(metricChoiceInput).min(1).max(LIMITS.metricsPerCase).nullable(), null),
  judgeModelId: withDefault(id.nullable(), null),
  cache: withDefault(z.boolean(), true),
  maxCost: amountInput,
});

const retryInput = rescoreInput.pick({ maxCost: true });

/**
 * Starts a run that keeps another's passes and failures and does the rest again, with the current keys. The two halves
 * must be comparable, so it is refused once the target or a judge has changed, and every kept answer is scored again
 * if any would be scored differently today.
 */
export async function retryRun(caller: Caller, runId: string, input: unknown = {}): Promise<Run> {
  requireScope(caller, "run:write");
  const { maxCost } = parse(retryInput, input);
  return withSharedLock(caller, async (caller) => {
    const source = await finishedRun(caller, runId);
    const plan = planOf(source);
    const refuse = (reason: string) => new Refusal("CONFLICT", `This run cannot be retried: ${reason}`);
    if (source.errored + source.cancelled === 0) throw refuse("none of its case runs errored or was cancelled.");
    if (plan.rescoring) throw refuse("it only scored stored answers. Score them again instead.");
    if (!source.targetId || !source.versionId) throw refuse("it brought its own target. Start it again from its file.");

    const target = await findTarget(caller, source.targetId);
    const pinned = await pinTarget(caller, entryOf(target, await versionOf(caller, target, source.versionId)));
    if (targetFingerprint(pinned.target) !== source.targetFingerprint) {
      throw refuse("a model or member of its target has changed since. Start a new run.");
    }
    for (const judge of [plan.defaultJudge ?? [], Object.values(plan.judges)].flat()) {
      if (await isUnchanged(caller, judge)) continue;
      throw refuse(`its judge "${judge.name}" has changed since. Score the run again, or start a new one.`);
    }
    for (const model of Object.values(plan.userModels)) {
      if (await isUnchanged(caller, model)) continue;
      throw refuse(`the model "${model.name}", which plays its users, has changed since. Start a new run.`);
    }

    const keepScores = !(await isOutdated(caller.db, caller.app.metrics, source));
    const { targetId, versionId, suiteId, originAt } = source;
    const { judge, suiteFingerprint } = await judgeOfRetry(caller, source);
    return createRun(caller, {
      ...carriedOver(source, maxCost),
      trigger: "RETRY",
      pinned,
      cases: retriedCases(source.id, { keepScores }),
      judge,
      links: { targetId, versionId, suiteId, suiteFingerprint, originAt, sourceRunId: source.id },
    });
  });
}

/** Starts a run that scores another's stored answers. It never calls the target, and is never evidence. */
export async function rescoreRun(caller: Caller, runId: string, input: unknown): Promise<Run> {
  requireScope(caller, "run:write");
  const { metrics, judgeModelId, cache, maxCost } = parse(rescoreInput, input);
  const issues = metricIssues(caller.app.metrics, metrics ?? []);
  if (issues.length > 0) throw invalidInput(issues);
  return withSharedLock(caller, async (caller) => {
    const source = await finishedRun(caller, runId);
    const plan = planOf(source);
    const { targetId, versionId, suiteId } = source;
    return createRun(caller, {
      ...carriedOver(source, maxCost),
      trigger: "RESCORE",
      cache,
      pinned: { target: plan.target, secrets: {} },
      cases: rescoredCases(source.id, { keepOwnJudges: judgeModelId === null }),
      judge: judgeModelId
        ? pinModel(await referenced("judgeModelId", findModel(caller, judgeModelId)))
        : await currentModel(caller, plan.defaultJudge),
      rescoring: { metrics: metrics ?? plan.rescoring?.metrics ?? null },
      links: { targetId, versionId, suiteId, sourceRunId: source.id },
    });
  });
}

/**
 * A run that had no judge takes the one that its suite has been given since, which none of its kept results can have
 * needed. It then speaks for the suite if that is all that has changed.
 */
async function judgeOfRetry(
  caller: Caller,
  source: Run,
): Promise<Pick<NewRun, "judge"> & Pick<Run, "suiteFingerprint">> {
  const { defaultJudge } = planOf(source);
  const { suiteId, suiteFingerprint } = source;
  const suite = suiteId && !defaultJudge ? await findSuite(caller, suiteId) : null;
  if (!suite?.judgeModelId) return { judge: await currentModel(caller, defaultJudge), suiteFingerprint };
  const judgedBy = async (judgeModelId: string | null) =>
    (await suiteFingerprints(caller.db, [{ ...suite, judgeModelId }])).get(suite.id);
  const today = (await judgedBy(null)) === suiteFingerprint ? await judgedBy(suite.judgeModelId) : undefined;
  return { judge: pinModel(await findModel(caller, suite.judgeModelId)), suiteFingerprint: today ?? suiteFingerprint };
}

async function finishedRun(caller: Caller, id: string): Promise<Run> {
  const run = await findRun(caller, id);
  if (run.trigger === "PAIRWISE") throw new Refusal("CONFLICT", "This is a pairwise judging. Start another instead.");
  if (run.status === "RUNNING") throw new Refusal("CONFLICT", "This run has not finished. Wait for it, or cancel it.");
  return run;
}

/** The new run counts its cost from nothing, against the same amount unless it is given another. */
function carriedOver(source: Run, maxCost: number | null): Omit<NewRun, "trigger" | "pinned" | "cases" | "judge"> {
  const { name, trials, cache } = source;
  const { grading, passThreshold, selection, variant, warnings, cap: earlierCap } = planOf(source);
  const cap = capOf(maxCost ?? earlierCap?.maxCost);
  return { name, labels: labelsOf(source), trials, cache, cap, grading, passThreshold, selection, variant, warnings };
}

async function isUnchanged(caller: Caller, pinned: ModelSettings): Promise<boolean> {
  const current = await currentModel(caller, pinned);
  return current !== null && modelFingerprint(current.settings) === modelFingerprint(pinned);
}

/** A model that a run pinned, as it is now. Null if it is gone. */
async function currentModel({ db, workspaceId }: Caller, pinned: ModelSettings | null): Promise<PinnedModel | null> {
  const model = pinned && (await db.model.findFirst({ where: { id: pinned.id, workspaceId } }));
  return model && pinModel(model);
}
