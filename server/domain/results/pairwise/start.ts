import { v5 as uuidFrom } from "uuid";
import { z } from "zod";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import type { FaultInfo } from "../../../platform/core/fault.ts";
import { id, optionalText, parse, withDefault } from "../../../platform/core/input.ts";
import { Prisma, type Run, referenced } from "../../../platform/db/client.ts";
import { ENVIRONMENT_MODEL_ID } from "../../models/environment.ts";
import { type ModelFields, modelInput } from "../../models/input.ts";
import { findModel } from "../../models/models.ts";
import { type PinnedModel, pinGivenModel, pinModel } from "../../models/pin.ts";
import { amountInput } from "../../models/prices.ts";
import { type Caller, requireScope, withSharedLock } from "../../workspaces/caller.ts";
import { bothSides, type RunPair } from "../comparisons/pairs.ts";
import { findRenames } from "../comparisons/renames.ts";
import { createRun } from "../runs/create.ts";
import { capOf } from "../runs/max-cost.ts";
import { planOf } from "../runs/plan.ts";
import { findRun } from "../runs/runs.ts";
import { type CaseRunSource, HAS_ANSWER } from "../runs/sources.ts";

const pairwiseInput = z
  .strictObject({
    baselineId: id,
    candidateId: id,
    rubric: optionalText,
    judgeModelId: id.nullish(),
    judge: modelInput.nullish(),
    cache: withDefault(z.boolean(), true),
    maxCost: amountInput,
  })
  .refine(({ judge, judgeModelId }) => !judge || !judgeModelId, { path: ["judge"], error: "Name only one judge." });

const NO_ANSWER: FaultInfo = {
  code: "NOTHING_SCORED",
  message: "One of the runs has no answer to this case, so there is nothing to compare.",
};

/**
 * Starts judging two runs' stored answers against each other. The work is a run of its own, which scores the candidate's
 * answers again, so it is queued, cached, cancelled and recovered like any other. It calls no target.
 */
export async function startPairwise(caller: Caller, input: unknown): Promise<Run> {
  requireScope(caller, "run:write");
  const { baselineId, candidateId, rubric, cache, maxCost, ...choice } = parse(pairwiseInput, input);
  return withSharedLock(caller, async (caller) => {
    const baseline = await answeredRun(caller, "baselineId", baselineId);
    const candidate = await answeredRun(caller, "candidateId", candidateId);
    const judge = await judgeOf(caller, choice, candidate);
    if (baseline.id === candidate.id) throw invalidField("candidateId", "Must be another run than the baseline.");

    const runs = { baseline, candidate, renames: await findRenames(caller.db, { baseline, candidate }) };
    const cases = pairedAnswers(runs);
    return createRun(caller, {
      name: `${candidate.name} against ${baseline.name}`,
      trigger: "PAIRWISE",
      labels: {},
      trials: Math.min(baseline.trials, candidate.trials),
      cache,
      cap: capOf(maxCost),
      grading: null,
      passThreshold: 100,
      selection: null,
      pinned: { target: planOf(candidate).target, secrets: {} },
      cases,
      judge,
      rescoring: { metrics: [] },
      pairwise: { baselineId: baseline.id, rubric, leftOut: await countLeftOut(caller, runs) },
      links: { sourceRunId: candidate.id },
    });
  });
}

async function answeredRun(caller: Caller, field: string, id: string): Promise<Run> {
  const run = await referenced(field, findRun(caller, id));
  if (run.trigger === "PAIRWISE") throw invalidField(field, "This is itself a pairwise judging. Name a run.");
  if (run.status === "RUNNING")
    throw new Refusal("CONFLICT", `"${run.name}" has not finished. Wait for it, or cancel it.`);
  return run;
}

/** A suite file's own judge cannot be the default, since its key was erased when its run ended. */
async function judgeOf(
  caller: Caller,
  { judge, judgeModelId }: Pick<z.output<typeof pairwiseInput>, "judge" | "judgeModelId">,
  candidate: Run,
): Promise<PinnedModel> {
  if (judge) return pinGiven(caller, judge);
  if (judgeModelId) return pinModel(await referenced("judgeModelId", findModel(caller, judgeModelId)));
  for (const id of [planOf(candidate).defaultJudge?.id ?? [], ENVIRONMENT_MODEL_ID].flat()) {
    const model = await caller.db.model.findFirst({ where: { id, workspaceId: caller.workspaceId } });
    if (model) return pinModel(model);
  }
  throw invalidField("judgeModelId", "Required, since the candidate's judge is not one of the workspace's models.");
}

function pinGiven({ app, workspaceId }: Caller, { monthlyBudget, ...fields }: ModelFields): PinnedModel {
  if (monthlyBudget !== null) throw invalidField("judge.monthlyBudget", "Only a stored model has one. Use maxCost.");
  return pinGivenModel(app.vault, fields, (identity) =>
    uuidFrom(JSON.stringify([workspaceId, identity]), uuidFrom.URL),
  );
}

/** A pair is a case run with the candidate's answer, whose metadata points to the baseline's. Trials pair up by their numbers, and only if the case was the same in both runs. */
function pairedAnswers(runs: RunPair): CaseRunSource {
  return Prisma.sql`
    select id as sequence, null::uuid as test_case_id, key, name, tags, content, case_fingerprint, trial,
      json_build_object('baselineCaseRunId', baseline_id) as metadata, null::text as judge_model_id,
      case when answered then 'QUEUED' else 'ERRORED' end::case_run_status as status,
      answer, '[]'::json as scores, case when not answered then ${JSON.stringify(NO_ANSWER)}::json end as error,
      null::json as warnings, answered_at
    from case_runs join (
      select (array_agg(id) filter (where in_candidate))[1] as id,
        (array_agg(id) filter (where in_baseline))[1] as baseline_id,
        bool_and((${HAS_ANSWER}) is true) as answered
      from ${bothSides(runs)}
      group by paired_key, case_fingerprint, trial having count(*) = 2
    ) as pair using (id)`;
}

async function countLeftOut({ db }: Caller, runs: RunPair): Promise<number> {
  const [{ paired, leftOut }] = await db.$queryRaw<[{ paired: number; leftOut: number }]>`
    select count(*) filter (where is_paired)::int as paired, count(*) filter (where not is_paired)::int as "leftOut"
    from (
      select count(*) = 2 and count(distinct case_fingerprint) = 1 as is_paired
      from ${bothSides(runs)} where trial = 1 group by paired_key
    ) as cases`;
  if (paired > 0) return leftOut;
  throw new Refusal(
    "BAD_USER_INPUT",
    "The two runs have no case in common. A case must have the same content in both.",
  );
}
