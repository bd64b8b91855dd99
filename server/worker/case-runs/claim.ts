import type pg from "pg";
import { blobSizes, blobValues } from "../../domain/results/blobs/blobs.ts";
import { type Column, outlined, type Parts, type StoredColumns } from "../../domain/results/runs/parts.ts";
import { type Reader, storedColumns } from "../../domain/results/runs/read.ts";
import { sum } from "../../engine/statistics/estimate.ts";
import type { CaseRun } from "../../platform/db/client.ts";
import { lengthSql } from "../../platform/db/sized.ts";

/** The right to work on a case run. It lapses when the case run ends, or is taken back and claimed again. */
export interface ClaimRef {
  id: string;
  runId: string;
  attempt: number;
}

export interface Claim extends ClaimRef, Pick<CaseRun, "position" | "judgeModelId">, StoredColumns {
  /** Whether an earlier attempt began a call that is not safe to repeat, and stored no answer after it. */
  callStarted: boolean;
  /** Of its columns, in bytes. They come with the claim only if they are small. */
  size: number;
}

const NEEDED = ["content", "metadata", "answer"] as const;

const SMALL_BYTES = 64 * 1024;
const SIZE = lengthSql(NEEDED);
const whenSmall = (column: Column) => `case when ${SIZE} <= ${SMALL_BYTES} then ${column} end as ${column}`;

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
     returning id, run_id as "runId", attempt, position, judge_model_id as "judgeModelId",
       call_started as "callStarted", ${SIZE} as size, ${NEEDED.map(whenSmall).join(", ")}`,
    [workerId, lane, most, now],
  );
  return rows.sort((a, b) => a.position - b.position);
}

/** `makeRoom` is awaited before anything large is read. Null when the claim's run has been deleted. */
export async function openClaim(
  { db, workspaceId }: Reader,
  claim: Claim,
  makeRoom: (bytes: number) => Promise<void>,
): Promise<OpenClaim | null> {
  const isSmall = claim.size <= SMALL_BYTES;
  if (!isSmall) await makeRoom(claim.size);
  const stored = isSmall ? claim : (await storedColumns(db, [claim], NEEDED)).get(claim.id);
  if (!stored) return null;
  const { hashes, complete } = outlined(stored, NEEDED);
  if (hashes.length > 0) await makeRoom(sum([...(await blobSizes(db, workspaceId, hashes)).values()], (size) => size));
  const parts = complete(await blobValues(db, workspaceId, hashes));
  return parts && { ...claim, ...parts };
}
