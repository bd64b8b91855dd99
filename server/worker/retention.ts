import type { App } from "../domain/app.ts";
import { liveFingerprints } from "../domain/catalog/targets/fingerprint.ts";
import { decidesAStanding } from "../domain/gates/coverage/relied-on.ts";
import { HIDES_AN_OLDER_BASELINE } from "../domain/gates/gate/relied-on.ts";
import { Prisma } from "../platform/db/client.ts";
import { enqueue } from "../platform/db/queue.ts";

/** Each deletion puts the sweep off by this long, so that one sweep follows them all. */
const SWEEP_DELAY_S = 1;

/** Deletes what is older than `days`, apart from the runs that something relies on. Returns how many runs it deleted. */
export async function applyRetention(app: App, days: number, stopping?: AbortSignal): Promise<number> {
  const { prisma } = app;
  const cutoff = new Date(app.now().getTime() - days * 86_400_000);
  await prisma.cachedVerdict.deleteMany({ where: { createdAt: { lt: cutoff } } });
  await prisma.webhookDelivery.deleteMany({ where: { createdAt: { lt: cutoff }, status: { not: "PENDING" } } });

  let deleted = 0;
  for (const { id, targets } of await prisma.workspace.findMany({ include: { targets: { select: { id: true } } } })) {
    const live = await liveFingerprints(
      prisma,
      id,
      targets.map((target) => target.id),
    );
    const spare = Prisma.sql`not (${reliedOn([...live.values()], app.now())})`;
    const old = await prisma.run.findMany({
      where: { workspaceId: id, finishedAt: { lt: cutoff } },
      select: { id: true },
      // A run can be kept for the sake of an older one, so that one is settled first.
      orderBy: [{ originAt: "asc" }, { id: "asc" }],
    });
    for (const run of old) {
      if (stopping?.aborted) return deleted;
      deleted += await deleteRunIf(app, id, run.id, spare);
    }
  }
  await prisma.experiment.deleteMany({ where: { variants: { none: {} } } });
  return deleted;
}

/** The condition is checked again once the case runs are locked, so that a review made in between is not lost. */
function deleteRunIf({ prisma }: App, workspaceId: string, id: string, condition: Prisma.Sql): Promise<number> {
  const run = Prisma.sql`from runs where id = ${id}::uuid and ${condition}`;
  return prisma.$transaction(async (db) => {
    if ((await db.$executeRaw`select ${run} for update`) === 0) return 0;
    await db.$executeRaw`select from case_runs where run_id = ${id}::uuid for update`;
    await enqueue(db, "sweep_blobs", { workspaceId }, { key: `sweep_blobs:${workspaceId}`, delayS: SWEEP_DELAY_S });
    return db.$executeRaw`delete ${run}`;
  });
}

/** Whether a gate, a review, a review queue, a canary or a case's latest result needs a row of `runs`. */
function reliedOn(liveFingerprints: string[], now: Date): Prisma.Sql {
  return Prisma.sql`
    ${decidesAStanding(liveFingerprints, now)}
    or ${HIDES_AN_OLDER_BASELINE}
    or exists (
      select from canaries join candidates on candidates.id = candidate_id
      where is_current and (baseline_run_id = runs.id or candidate_run_id = runs.id))
    or exists (select from reviews join case_runs on case_runs.id = case_run_id where run_id = runs.id)
    or exists (select from queue_items join case_runs on case_runs.id = case_run_id where run_id = runs.id)
    or exists (
      select from case_runs result join test_cases on test_cases.id = test_case_id
      where run_id = runs.id and status <> 'CANCELLED' and not exists (
        select from case_runs later
        where later.test_case_id = result.test_case_id and later.id > result.id and later.run_id <> result.run_id
          and later.status in ('PASSED', 'FAILED', 'ERRORED')))`;
}
