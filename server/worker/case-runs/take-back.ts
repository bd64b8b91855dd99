import type { App } from "../../domain/app.ts";
import type { ClaimRef } from "./claim.ts";
import { encodeChange, type Progress, recordChanges } from "./record.ts";

/** A case run that takes its worker down with it must not do so for ever. */
const MOST_ATTEMPTS = 50;

/** The claims of workers that are gone. */
export function orphanedClaims({ prisma }: App): Promise<ClaimRef[]> {
  return prisma.$queryRaw`
    select id, run_id as "runId", attempt from case_runs
    where worker_id is not null and worker_id not in (select id from workers)`;
}

/** The claims that the database has down for a worker. */
export function claimsOf({ prisma }: App, workerId: string): Promise<ClaimRef[]> {
  return prisma.caseRun.findMany({ where: { workerId }, select: { id: true, runId: true, attempt: true } });
}

/** Returns claims to the queue, with whatever progress they have stored. Their holders can write nothing more. */
export async function takeBack(app: App, claims: ClaimRef[]): Promise<void> {
  if (claims.length === 0) return;
  const changes = claims.map((claim) => ({ ...claim, ...fateOf(claim) }));
  await recordChanges(app.pool, changes.map(encodeChange), app.now());
}

function fateOf({ attempt }: ClaimRef): Progress {
  if (attempt < MOST_ATTEMPTS) return { status: "QUEUED" };
  const message = `Its worker stopped ${attempt} times while running this case. Check the workers' logs and memory.`;
  return { status: "ERRORED", error: { code: "INTERNAL", message } };
}
