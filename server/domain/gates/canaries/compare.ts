import type { Canary, Db, Run } from "../../../platform/db/client.ts";
import { storedSummary } from "../../results/runs/summary.ts";
import { type CanaryVerdict, canaryVerdict } from "./verdict.ts";

export type CanaryResult = CanaryVerdict & Partial<Pick<Canary, "baselinePassRate" | "candidatePassRate">>;

/** What a canary's two runs come to. Null while there is more to wait for. */
export async function resultOf(db: Db, canary: Canary): Promise<CanaryResult | null> {
  const load = (id: string | null) => (id === null ? null : db.run.findUnique({ where: { id } }));
  const cutShort = (cause: string): CanaryResult => ({
    status: "INCONCLUSIVE",
    reason: `${cause} before there was a verdict. Propose the version again.`,
  });
  const baseline = await load(canary.baselineRunId);
  const candidate = await load(canary.candidateRunId);
  if (!baseline || !candidate) return cutShort("The suite or a run was deleted");
  if (baseline.status === "CANCELLED" || candidate.status === "CANCELLED") return cutShort("A run was cancelled");
  const summary = storedSummary(candidate);
  if (baseline.status === "RUNNING" || !summary) return null;

  const { total, passed, errored } = candidate;
  return {
    ...canaryVerdict({
      total,
      baseline: { passed: baseline.passed, unjudged: await countUnjudged(db, baseline) },
      candidate: { passed, errored, mustPass: summary.mustPass },
      passThreshold: canary.passThreshold,
      maxRegression: canary.maxRegression,
    }),
    baselinePassRate: (baseline.passed * 100) / total,
    candidatePassRate: (passed * 100) / total,
  };
}

/** The case runs that errored because of the judge, a metric or Proofrun itself, and not because of the target. */
async function countUnjudged(db: Db, run: Run): Promise<number> {
  return db.$executeRaw`
    select from case_runs
    where run_id = ${run.id}::uuid and status = 'ERRORED'
      and (error ->> 'code' in ('NO_JUDGE_MODEL', 'OUTCOME_UNKNOWN', 'INTERNAL') or started_at is null
        or exists (select from json_array_elements(scores) as score where score ->> 'status' = 'ERRORED'))`;
}
