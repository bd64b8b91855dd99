import type pg from "pg";
import { blobValues } from "../../domain/results/blobs/blobs.ts";
import { type Column, outlined, type Parts, type StoredColumns } from "../../domain/results/runs/parts.ts";
import type { CaseRun, Db } from "../../platform/db/client.ts";

/** The right to work on a case run. It lapses when the case run ends, or is taken back and claimed again. */
export interface ClaimRef {
  id: string;
  runId: string;
  attempt: number;
}

export interface Claim extends ClaimRef, Pick<CaseRun, "position" | "judgeModelId">, StoredColumns {
  /** Whether an earlier attempt began a call that is not safe to repeat, and stored no answer after it. */
  callStarted: boolean;
}

const NEEDED = ["content", "metadata", "answer"] as const;

/** A claim with its case. It has an answer when an earlier attempt, or an earlier run, got it or some turns of it. */
export type OpenClaim = Omit<Claim, Column> & Parts<(typeof NEEDED)[number]>;

/** Tells apart two claims on one case run, which a worker that was given up on can come to hold. */
export function claimKey({ id, attempt }: ClaimRef): string {
  return `${id} ${attempt}`;
}

/**
 * Claims the next case runs of a lane. They are served by their position in their own runs, so the run that has had
 * the least service goes first: a single case overtakes everything, and long runs advance side by side. A worker that
 * was given up on gets nothing until it has signed in again, since its claims would be taken back at once.
 */
export async function claimCaseRuns(
  pool: pg.Pool,
  workerId: string,
  lane: string,
  most: number,
  now: Date,
): Promise<Claim[]> {
  const { rows } = await pool.query<Claim>(
    `update case_runs
     set status = 'RUNNING', worker_id = $1, attempt = attempt + 1, started_at = coalesce(started_at, $4)
     where id = any(array(
       select id from case_runs where lane = $2 and status = 'QUEUED' order by position limit $3 for update skip locked))
       and exists (select from workers where id = $1)
     returning id, run_id as "runId", attempt, position, content, judge_model_id as "judgeModelId", answer,
       call_started as "callStarted", metadata`,
    [workerId, lane, most, now],
  );
  return rows.sort((a, b) => a.position - b.position);
}

/** Null when the claim's run has been deleted. */
export async function openClaim(db: Db, workspaceId: string, claim: Claim): Promise<OpenClaim | null> {
  const { hashes, complete } = outlined(claim, NEEDED);
  const parts = complete(await blobValues(db, workspaceId, hashes));
  return parts && { ...claim, ...parts };
}
