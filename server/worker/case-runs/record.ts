import type pg from "pg";
import { type NewBlobs, STORE_BLOBS } from "../../domain/results/blobs/blobs.ts";
import { answerOutline, scoreOutline } from "../../domain/results/blobs/outlines.ts";
import type { Answer } from "../../engine/generation/types.ts";
import type { Score } from "../../engine/judging/types.ts";
import type { FaultInfo } from "../../platform/core/fault.ts";
import { storableJson } from "../../platform/core/json.ts";
import type { Warning } from "../../platform/core/warning.ts";
import { CHANNEL } from "../../platform/db/events.ts";
import type { ClaimRef } from "./claim.ts";
import type { NewVerdict } from "./verdict-cache.ts";

/** A step in the life of a claimed case run. Storing an answer, or a turn of one, clears the mark of a started call. */
export type Progress =
  | { status: "RUNNING"; callStarted: true }
  | { status: "RUNNING"; answer: Answer }
  | { status: "QUEUED" }
  | {
      status: "PASSED" | "FAILED" | "ERRORED";
      answer?: Answer;
      scores?: Score[];
      error?: FaultInfo;
      warnings?: Warning[];
    };

export type Change = ClaimRef & Progress & { verdicts?: NewVerdict[] };

export interface EncodedChange extends ClaimRef {
  json: string;
}

export function encodeChange(change: Change): EncodedChange {
  const { id, runId, attempt } = change;
  const blobs: NewBlobs = {};
  const answer = "answer" in change ? change.answer && answerOutline(change.answer, blobs) : undefined;
  const scores = "scores" in change ? change.scores?.map((score) => scoreOutline(score, blobs)) : undefined;
  const json = storableJson({ ...change, answer, scores, blobs: Object.keys(blobs).length > 0 ? blobs : undefined });
  return { id, runId, attempt, json };
}

export interface Recorded {
  /** The `claimKey` of each claim that was still good. A change under any other was ignored. */
  accepted: Set<string>;
  /** The runs that now have nothing pending. */
  completeRunIds: string[];
}

const RECORD = `
  with change as materialized (
    select * from json_to_recordset($1) as change (id uuid, "runId" uuid, attempt int, status case_run_status,
      "callStarted" boolean, answer json, scores json, error json, warnings json, verdicts json, blobs json)
  ), run as materialized (
    select id, workspace_id, target_id, suite_id from runs
    where id = any(array(select "runId" from change)) order by id for no key update
  ), written as (
    update case_runs set
      status = change.status,
      worker_id = case when change.status = 'RUNNING' then worker_id end,
      call_started = (call_started and change.answer is null) or change."callStarted" is true,
      answer = coalesce(change.answer, case_runs.answer),
      answered_at = case when change.answer is null then answered_at else $2 end,
      scores = coalesce(change.scores, case_runs.scores),
      error = change.error,
      warnings = change.warnings,
      finished_at = case when change.status not in ('QUEUED', 'RUNNING') then $2::timestamptz end
    from change
    where case_runs.id = any(array(select id from change where "runId" = any(array(select id from run))))
      and case_runs.id = change.id and case_runs.attempt = change.attempt and case_runs.status = 'RUNNING'
    returning case_runs.id, case_runs.attempt, case_runs.run_id, case_runs.status
  ), counted as (
    update runs set passed = passed + ended.passes, failed = failed + ended.failures, errored = errored + ended.errors
    from (
      select run_id, count(*) filter (where status = 'PASSED') as passes,
        count(*) filter (where status = 'FAILED') as failures, count(*) filter (where status = 'ERRORED') as errors
      from written where status not in ('QUEUED', 'RUNNING') group by run_id
    ) as ended
    where runs.id = ended.run_id
    returning runs.id, total = passed + failed + errored + cancelled as complete
  ), blob as (
    select workspace_id, run.id as run_id, blob.key::uuid as hash, blob.value
    from change join run on run.id = change."runId", json_each(change.blobs) as blob
  ), ${STORE_BLOBS}, cached as (
    insert into cached_verdicts (workspace_id, key, reply)
    select run.workspace_id, verdict.key, verdict.reply
    from change join run on run.id = change."runId", json_to_recordset(change.verdicts) as verdict (key text, reply json)
    order by 1, 2
    on conflict do nothing
  )
  select array(select id || ' ' || attempt from written) as accepted,
    array(select id from counted where complete) as "completeRunIds",
    (select count(pg_notify('${CHANNEL}', topic))
     from run, unnest(array['run:' || id, 'target:' || target_id, 'suite:' || suite_id]) as topic
     where topic is not null)`;

/**
 * Writes the progress of many case runs, their runs' counts and their judges' verdicts in one statement, and so in one
 * commit. Writing a change twice, or late, does nothing. It locks the runs before their case runs, as all writers do.
 */
export async function recordChanges(pool: pg.Pool, changes: EncodedChange[], now: Date): Promise<Recorded> {
  const { rows } = await pool.query(RECORD, [`[${changes.map(({ json }) => json).join()}]`, now]);
  return { accepted: new Set(rows[0].accepted), completeRunIds: rows[0].completeRunIds };
}
