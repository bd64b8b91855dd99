import type { Run, Suite } from "../../../platform/db/client.ts";
import { suiteFingerprints } from "../../catalog/suites/fingerprint.ts";
import { liveFingerprints } from "../../catalog/targets/fingerprint.ts";
import { storedSummary } from "../../results/runs/summary.ts";
import { runVerdict } from "../../results/runs/verdict.ts";
import type { Caller } from "../../workspaces/caller.ts";
import type { CaseStanding } from "./evidence.ts";
import { expiryCutoff } from "./freshness.ts";

export interface SuiteEvidence {
  suite: Suite;
  /** `NO_CASES` also covers a suite with no target. */
  standing: CaseStanding | "NO_CASES";
  /** The newest finished run of today's cases on today's target, with no fewer trials than the suite asks for. */
  run: Run | null;
}

/** Where each suite stands, with its evidence held against today's threshold. The suites must be the caller's. */
export async function suiteEvidence(
  { db, app, workspaceId }: Caller,
  suites: readonly Suite[],
): Promise<SuiteEvidence[]> {
  if (suites.length === 0) return [];
  const ofSuites = await suiteFingerprints(db, suites);
  const ofTargets = await liveFingerprints(
    db,
    workspaceId,
    suites.flatMap(({ targetId }) => targetId ?? []),
  );
  const today = suites.map(({ id, targetId, trials }) => ({
    id,
    trials,
    suite: ofSuites.get(id),
    target: ofTargets.get(targetId ?? ""),
  }));
  const rows = await db.$queryRaw<{ runId: string | null; everRun: boolean }[]>`
    select
      (select id from runs
       where suite_id = today.id and status in ('PASSED', 'FAILED', 'ERRORED')
         and (suite_fingerprint, target_fingerprint) = (today.suite, today.target) and trials >= today.trials
       order by origin_at desc, id desc limit 1) as "runId",
      exists (select from runs
       where suite_id = today.id and status in ('PASSED', 'FAILED', 'ERRORED') and suite_fingerprint is not null) as "everRun"
    from rows from (json_to_recordset(${JSON.stringify(today)}::json) as (id uuid, trials int, suite text, target text))
      with ordinality as today
    order by ordinality`;
  const runs = await db.run.findMany({ where: { id: { in: rows.flatMap(({ runId }) => runId ?? []) } } });
  const runsBySuite = new Map(runs.map((run) => [run.suiteId, run]));

  return suites.map((suite, index) => {
    const run = runsBySuite.get(suite.id);
    const summary = run && storedSummary(run);
    if (!suite.targetId || !ofSuites.has(suite.id)) return { suite, standing: "NO_CASES", run: null };
    if (!run || !summary) return { suite, standing: rows[index]?.everRun ? "CHANGED" : "NEVER_RUN", run: null };
    const verdict = runVerdict(run, summary.mustPass, suite.passThreshold);
    if (verdict !== "PASSED") return { suite, standing: verdict, run };
    return { suite, standing: run.originAt > expiryCutoff(app.now()) ? "PASSING" : "EXPIRED", run };
  });
}
