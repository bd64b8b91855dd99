import { Prisma, type Run, type Suite } from "../../../platform/db/client.ts";
import { suiteFingerprints } from "../../catalog/suites/fingerprint.ts";
import { liveFingerprints } from "../../catalog/targets/fingerprint.ts";
import { storedSummary } from "../../results/runs/summary.ts";
import { runVerdict, TOLERANCE } from "../../results/runs/verdict.ts";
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

/** Whether the run `whole` would have failed however its cancelled case runs had gone. */
const HAD_ALREADY_FAILED = Prisma.sql`
  whole.status = 'CANCELLED' and whole.failed > 0 and (
    (whole.summary #>> '{mustPass,failed}')::int > 0
    or (whole.total - whole.failed) * 100.0 / whole.total < (whole.plan ->> 'passThreshold')::float8 - ${TOLERANCE}::float8)`;

/** A query for the id of a suite's newest run of all its cases that has an outcome, among those that meet a condition. */
export function newestWholeRun(suiteId: Prisma.Sql, condition: Prisma.Sql = Prisma.sql`true`): Prisma.Sql {
  return Prisma.sql`
    select id from runs whole
    where whole.suite_id = ${suiteId} and whole.suite_fingerprint is not null
      and (whole.status in ('PASSED', 'FAILED', 'ERRORED') or ${HAD_ALREADY_FAILED}) and ${condition}
    order by whole.origin_at desc, whole.id desc limit 1`;
}

/** A query for the id of the evidence for a `state`: a row with suite_id, suite_fingerprint, target_fingerprint and trials. */
export function suiteEvidenceFor(state: Prisma.Sql): Prisma.Sql {
  const speaksForIt = Prisma.sql`
    (whole.suite_fingerprint, whole.target_fingerprint) = (${state}.suite_fingerprint, ${state}.target_fingerprint)
    and whole.trials >= ${state}.trials`;
  return newestWholeRun(Prisma.sql`${state}.suite_id`, speaksForIt);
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
    suite_id: id,
    trials,
    suite_fingerprint: ofSuites.get(id),
    target_fingerprint: ofTargets.get(targetId ?? ""),
  }));
  const rows = await db.$queryRaw<{ runId: string | null; everRun: boolean }[]>`
    select
      (${suiteEvidenceFor(Prisma.sql`today`)}) as "runId",
      exists (${newestWholeRun(Prisma.sql`today.suite_id`)}) as "everRun"
    from rows from (json_to_recordset(${JSON.stringify(today)}::json)
      as (suite_id uuid, trials int, suite_fingerprint text, target_fingerprint text))
      with ordinality as today
    order by ordinality`;
  const runs = await db.run.findMany({ where: { id: { in: rows.flatMap(({ runId }) => runId ?? []) } } });
  const runsBySuite = new Map(runs.map((run) => [run.suiteId, run]));

  return suites.map((suite, index) => {
    const run = runsBySuite.get(suite.id);
    const summary = run && storedSummary(run);
    if (!suite.targetId || !ofSuites.has(suite.id)) return { suite, standing: "NO_CASES", run: null };
    if (!run || !summary) return { suite, standing: rows[index]?.everRun ? "CHANGED" : "NEVER_RUN", run: null };
    const verdict = runVerdict({ ...run, errored: run.errored + run.cancelled }, summary.mustPass, suite.passThreshold);
    if (verdict !== "PASSED") return { suite, standing: verdict, run };
    // A lower threshold can excuse its failures, but cannot vouch for the cases that it never ran.
    if (run.status === "CANCELLED") return { suite, standing: "ERRORED", run };
    return { suite, standing: run.originAt > expiryCutoff(app.now()) ? "PASSING" : "EXPIRED", run };
  });
}
