import type { Canary, Db } from "../../../platform/db/client.ts";
import { compareFinished } from "../../results/comparisons/compare.ts";
import { storedSummary } from "../../results/runs/summary.ts";
import { factsOf } from "../gate/gate.ts";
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

  const comparison = await compareFinished(db, { baseline, candidate, blamesBaseline: true });
  const policy = {
    passThreshold: canary.passThreshold,
    maxRegression: canary.maxRegression,
    failOn: canary.failOn,
    strict: false,
  };
  const baselinePassRate = (baseline.passed * 100) / baseline.total;
  return {
    ...canaryVerdict(factsOf(candidate, summary, comparison), policy, baselinePassRate),
    baselinePassRate,
    candidatePassRate: (candidate.passed * 100) / candidate.total,
  };
}
