import { v7 as uuid } from "uuid";
import { defaultJudge, isolationOf } from "../../../engine/generation/inspect.ts";
import { modelFingerprint } from "../../../engine/providers/fingerprint.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { Prisma, type Run, type RunTrigger, type TestCase, toColumn } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { contentOf } from "../../catalog/content/stored.ts";
import { targetFingerprint } from "../../catalog/targets/fingerprint.ts";
import type { PinnedTarget } from "../../catalog/targets/resolve.ts";
import { type PinnedModel, pinModel } from "../../models/pin.ts";
import type { LockedCaller } from "../../workspaces/caller.ts";
import { STORE_BLOBS, shareBlobs } from "../blobs/blobs.ts";
import { CONTENT_OUTLINE } from "../blobs/outlines.ts";
import { laneOf, openLanes, withPlugins } from "./lane.ts";
import { requireCountable } from "./max-cost.ts";
import type { Plan } from "./plan.ts";
import { plannedPlugins } from "./plugins.ts";
import { topicsOfRun } from "./runs.ts";
import type { CaseRunSource } from "./sources.ts";
import { secondsFor } from "./time-allowed.ts";

export interface NewRun extends Pick<Plan, "grading" | "passThreshold" | "selection"> {
  name: string;
  trigger: RunTrigger;
  labels: Record<string, string>;
  trials: number;
  cache: boolean;
  pinned: PinnedTarget;
  cases: CaseRunSource;
  /** The judge of cases that have none of their own. Null leaves that to the target's default judge. */
  judge: PinnedModel | null;
  /** Models that cases may refer to and that are not among the workspace's. */
  givenModels?: PinnedModel[];
  rescoring?: Plan["rescoring"];
  pairwise?: Plan["pairwise"];
  variant?: Plan["variant"];
  cap?: Plan["cap"];
  warnings?: Plan["warnings"];
  /** What the run belongs to, and whether it can be evidence for a suite. */
  links?: Partial<Pick<Run, "targetId" | "versionId" | "suiteId" | "sourceRunId" | "suiteFingerprint" | "originAt">>;
}

/** Stores a run with its case runs and its jobs. The lock keeps the target, cases and judges still while they are copied. */
export async function createRun(caller: LockedCaller, request: NewRun): Promise<Run> {
  const { db, app, workspaceId, authorId, author } = caller;
  const { name, trigger, labels, trials, cache, pinned, cases, grading, passThreshold } = request;
  const groups = await db.$queryRaw<
    { judgeId: string | null; userModelIds: string[]; total: number; passed: number; failed: number; errored: number }[]
  >`
    select judge_model_id as "judgeId", count(*)::int as total,
      array_remove(array_agg(distinct content -> 'user' ->> 'model'), null) as "userModelIds",
      count(*) filter (where status = 'PASSED')::int as passed,
      count(*) filter (where status = 'FAILED')::int as failed,
      count(*) filter (where status = 'ERRORED')::int as errored
    from (${cases}) as source group by judge_model_id`;
  const sum = (count: "total" | "passed" | "failed" | "errored") =>
    groups.reduce((all, group) => all + group[count], 0);
  const total = sum("total");
  requireSize(name, total);

  const judges = await pinnedModels(
    caller,
    request,
    groups.flatMap(({ judgeId }) => judgeId ?? []),
  );
  const userModelIds = request.rescoring ? [] : groups.flatMap(({ userModelIds }) => userModelIds);
  const userModels = await pinnedModels(caller, request, userModelIds);
  const plan: Plan = {
    target: pinned.target,
    grading,
    passThreshold,
    defaultJudge: request.judge?.settings ?? (request.rescoring ? null : defaultJudge(pinned.target)),
    judges: settingsById(judges),
    userModels: settingsById(userModels),
    rescoring: request.rescoring ?? null,
    pairwise: request.pairwise ?? null,
    selection: request.selection,
    variant: request.variant ?? null,
    cap: request.cap ?? null,
    warnings: request.warnings ?? [],
  };
  requireCountable(plan);
  const modelSecrets = [...judges, ...userModels, request.judge].flatMap((model) =>
    model?.secrets ? [[model.settings.id, model.secrets]] : [],
  );

  const plugins = await plannedPlugins(db, app.metrics, plan, cases);
  const now = app.now();
  const run = await db.run.create({
    data: {
      workspaceId,
      authorId,
      author,
      name,
      trigger,
      labels,
      trials,
      cache,
      total,
      createdAt: now,
      originAt: now,
      commandId: trigger === "FILE" || trigger === "PAIRWISE" ? app.commandId : null,
      passed: sum("passed"),
      failed: sum("failed"),
      errored: sum("errored"),
      ...request.links,
      plan: toColumn(plan),
      plugins: plugins ?? undefined,
      secrets: { ...pinned.secrets, ...Object.fromEntries(modelSecrets) },
      isolation: isolationOf(plan.target),
      targetFingerprint: targetFingerprint(plan.target),
      deadline: total === 1 ? await deadlineOfOne(caller, cases, now) : null,
    },
  });

  const routes = groups.map(({ judgeId, userModelIds }) => {
    const ownJudge = judgeId ? plan.judges[judgeId] : undefined;
    return {
      judge_id: judgeId ?? "",
      lane: withPlugins(laneOf(plan, judgeId, userModelIds), plugins),
      judge_fingerprint: ownJudge ? modelFingerprint(ownJudge) : "",
    };
  });
  // A variant's results belong to no case, which keeps them out of its history and its evidence.
  // Each id is one UUIDv7 with the position as its last digits, so that ordering by id gives the order of the cases.
  await db.$executeRaw`
    with source as materialized (
      select cases.*, outline, hashes, case when trial = 1 then blob_values end as blob_values
      from (select *, row_number() over (order by sequence, trial) as position from (${cases}) as cases) as cases
      left join lateral ${CONTENT_OUTLINE} as parts on true
    ), blob as (
      select ${workspaceId}::uuid as workspace_id, ${run.id}::uuid as run_id, hash, value
      from source, unnest(hashes, blob_values) as blob (hash, value) where trial = 1
    ), ${Prisma.raw(STORE_BLOBS)}
    insert into case_runs (id, run_id, position, lane, judge_fingerprint, test_case_id, key, name, tags, content, metadata,
      case_fingerprint, judge_model_id, trial, status, answer, scores, error, warnings, answered_at, finished_at)
    select (${uuid().slice(0, -6)} || lpad(to_hex(position), 6, '0'))::uuid, ${run.id}::uuid, position, lane,
      judge_fingerprint, case when ${plan.variant === null}::boolean then test_case_id end, key, name, tags,
      coalesce(outline, content), metadata, case_fingerprint, judge_model_id, trial, status, answer, scores, error, warnings, answered_at,
      case when status <> 'QUEUED' then ${now}::timestamptz end
    from source
    join json_to_recordset(${JSON.stringify(routes)}::json) as route (judge_id text, lane text, judge_fingerprint text)
      on route.judge_id = coalesce(source.judge_model_id, '')`;
  if (run.sourceRunId) await shareBlobs(db, run.sourceRunId, run.id);

  await openLanes(db, [...new Set(routes.map(({ lane }) => lane))]);
  await announce(db, topicsOfRun(run));
  return run;
}

async function pinnedModels({ db, workspaceId }: LockedCaller, request: NewRun, ids: string[]): Promise<PinnedModel[]> {
  if (ids.length === 0) return [];
  const stored = await db.model.findMany({ where: { workspaceId, id: { in: ids } } });
  return [...stored.map(pinModel), ...(request.givenModels ?? []).filter(({ settings }) => ids.includes(settings.id))];
}

function settingsById(models: PinnedModel[]): Plan["judges"] {
  return Object.fromEntries(models.map(({ settings }) => [settings.id, settings]));
}

async function deadlineOfOne({ db, app }: LockedCaller, cases: CaseRunSource, now: Date): Promise<Date> {
  const [only] = await db.$queryRaw<[Pick<TestCase, "content">]>`select content from (${cases}) as source`;
  return new Date(now.getTime() + secondsFor(contentOf(only), app.settings) * 1000);
}

function requireSize(name: string, caseRuns: number): void {
  if (caseRuns === 0) {
    throw new Refusal("BAD_USER_INPUT", `"${name}" has no enabled test case to run. Add one, or widen the selection.`);
  }
  if (caseRuns > LIMITS.caseRunsPerRun) {
    const most = LIMITS.caseRunsPerRun.toLocaleString("en");
    throw new Refusal("BAD_USER_INPUT", `A run can hold ${most} case runs. Ask for fewer cases or fewer trials.`);
  }
}
