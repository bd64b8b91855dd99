import { z } from "zod";
import { modelFingerprint } from "../../../engine/providers/fingerprint.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import { fingerprint } from "../../../platform/core/json.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { Run } from "../../../platform/db/client.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { isNarrowed, planOf } from "../runs/plan.ts";
import { IS_OPEN } from "./open.ts";

const text = z.string().refine((value) => !value.includes("\0") && value.isWellFormed(), "Must be plain text.");

const outline = z.object({
  id: z.uuid(),
  name: text,
  revision: text.nullable(),
  labels: z.record(text, text),
  createdAt: z.iso.datetime(),
  trials: z.int().min(1).max(LIMITS.trials),
  total: z.int().min(1),
  isVariant: z.boolean(),
  /** This and the three below are fingerprints. Null for a run of all the cases. */
  narrowing: text.nullable(),
  /** Null unless it was scored again by other metrics. */
  rescoring: text.nullable(),
  grading: text,
  defaultJudge: text,
});

const score = z.object({
  metric: text,
  label: text.nullable(),
  step: text.nullable(),
  status: text,
  value: z.number().nullable(),
  metricVersion: text.nullable(),
  judgeModel: text.nullable(),
});

/** Named as the columns of `case_runs` are, so that one query pairs stored and given case runs. */
const caseRun = z.object({
  key: text,
  name: text,
  case_fingerprint: text,
  judge_fingerprint: text,
  status: z.enum(["PASSED", "FAILED", "ERRORED"]),
  scores: z.array(score),
});

export const snapshotInput = outline
  .extend({
    format: z.literal(1, "It was written by a later release of Proofrun."),
    caseRuns: z.array(caseRun),
    checksum: text,
  })
  .refine(isWhole, "Some of its case runs are missing or repeated. Use the report as it was written.")
  .refine((given) => given.checksum === checksumOf(given), "It has been edited. Use the report as it was written.");

/** What a comparison needs to know of a run, apart from its case runs. */
export type Outline = z.output<typeof outline>;

/** All that a comparison needs of a finished run, for a server that never had it. It holds no answer. */
export type Snapshot = z.output<typeof snapshotInput>;

type Content = Outline & { caseRuns: z.output<typeof caseRun>[] };

export type Baseline = Run | Snapshot;

export function isSnapshot(baseline: Baseline): baseline is Snapshot {
  return "format" in baseline;
}

export function outlineOf(run: Baseline): Outline {
  if (isSnapshot(run)) return run;
  const { target, selection, rescoring, grading, defaultJudge, variant } = planOf(run);
  return {
    id: run.id,
    name: run.name,
    revision: target.revision,
    labels: run.labels as Outline["labels"],
    createdAt: run.createdAt.toISOString(),
    trials: run.trials,
    total: run.total,
    isVariant: variant !== null,
    narrowing: isNarrowed(run) ? fingerprint({ ...selection, sample: selection?.sample?.size }) : null,
    rescoring: rescoring?.metrics ? fingerprint(rescoring.metrics) : null,
    grading: fingerprint(rescoring?.metrics ?? grading),
    defaultJudge: defaultJudge ? modelFingerprint(defaultJudge) : "",
  };
}

export async function snapshotOf(caller: Caller, run: Run): Promise<Snapshot> {
  requireScope(caller, "run:read");
  if (run.status === "RUNNING") throw new Refusal("CONFLICT", "This run has not finished. Wait for it, or cancel it.");
  const caseRuns = await caller.db.$queryRaw<Snapshot["caseRuns"]>`
    select key, name, case_fingerprint, judge_fingerprint,
      case when ${IS_OPEN} then 'ERRORED' else status::text end as status,
      (select coalesce(json_agg(score), '[]') from json_to_recordset(scores) as score
        (metric text, label text, step text, status text, value float8, "metricVersion" text, "judgeModel" text)) as scores
    from case_runs where run_id = ${run.id}::uuid order by id`;
  const content = { ...outlineOf(run), caseRuns };
  return { format: 1, ...content, checksum: checksumOf(content) };
}

/** Covers what a verdict rests on. It shows an edit by hand or by a merge, and is no signature. */
function checksumOf({ name, isVariant, narrowing, rescoring, caseRuns }: Content): string {
  const results = caseRuns.map((each) => [each.key, each.case_fingerprint, each.status]);
  return fingerprint([name, isVariant, narrowing, rescoring, results]);
}

function isWhole({ total, trials, caseRuns }: Content): boolean {
  const countByKey = new Map<string, number>();
  for (const { key } of caseRuns) countByKey.set(key, (countByKey.get(key) ?? 0) + 1);
  return caseRuns.length === total && [...countByKey.values()].every((count) => count === trials);
}
