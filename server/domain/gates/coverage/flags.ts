import { Prisma, type Target, type TestCase } from "../../../platform/db/client.ts";
import { liveFingerprints } from "../../catalog/targets/fingerprint.ts";
import { flagsBySubject, flagsOfRuns, mayBeFlagged } from "../../results/runs/outdated.ts";
import type { RunWarning } from "../../results/runs/warnings.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { caseStandings } from "./evidence.ts";
import { type SuiteEvidence, suiteEvidence } from "./suite-evidence.ts";

/** For each target, why its own cases' evidence may vouch for less than it seems to. A flag changes no standing. */
export async function targetFlags(caller: Caller, targets: readonly Pick<Target, "id">[]): Promise<RunWarning[][]> {
  const ids = targets.map(({ id }) => id);
  const flags = await ownCaseFlags(caller, ids, Prisma.sql`target_id`, ids);
  return ids.map((id) => flags.get(id) ?? []);
}

export async function caseFlags(caller: Caller, cases: readonly TestCase[]): Promise<RunWarning[][]> {
  const ids = cases.map(({ id }) => id);
  const targetIds = cases.flatMap(({ targetId }) => targetId ?? []);
  const flags = await ownCaseFlags(caller, targetIds, Prisma.sql`id`, ids);
  return ids.map((id) => flags.get(id) ?? []);
}

export async function suiteFlags({ db, app }: Caller, evidence: readonly SuiteEvidence[]): Promise<RunWarning[][]> {
  const runs = evidence.flatMap(({ run }) => run ?? []);
  const flags = await flagsOfRuns(db, app.metrics, runs);
  return evidence.map(({ run }) => flags.get(run?.id ?? "") ?? []);
}

/** The flags on all that a promotion of these targets would rest on. Each message names its target or suite. */
export async function promotionFlags(caller: Caller, targets: Target[]): Promise<RunWarning[]> {
  const where = { targetId: { in: targets.map(({ id }) => id) }, archivedAt: null };
  const suites = await caller.db.suite.findMany({ where, orderBy: { id: "asc" } });
  const flags = [
    ...(await targetFlags(caller, targets)),
    ...(await suiteFlags(caller, await suiteEvidence(caller, suites))),
  ];
  return [...targets, ...suites].flatMap(({ name }, index) =>
    (flags[index] ?? []).map((flag) => ({ ...flag, message: `"${name}": ${flag.message}` })),
  );
}

/** `subject` is a column of `caseStandings`, and `wanted` the values of it to answer for. */
async function ownCaseFlags(
  { db, app, workspaceId }: Caller,
  targetIds: string[],
  subject: Prisma.Sql,
  wanted: string[],
): Promise<Map<string, RunWarning[]>> {
  const fingerprints = await liveFingerprints(db, workspaceId, targetIds);
  const standings = Prisma.sql`
    select id, run_id, ${subject} as subject from (${caseStandings(fingerprints, app.now())}) as standings
    where ${subject} = any(${wanted}::uuid[]) and run_id is not null`;
  const inEvidence = await db.$queryRaw<
    { id: string }[]
  >`select distinct run_id as id from (${standings}) as standings`;
  const runs = await db.run.findMany({ where: { id: { in: inEvidence.map(({ id }) => id) } } });
  const results = Prisma.sql`
    select case_runs.*, subject from (${standings}) as standings
    join case_runs on (case_runs.test_case_id, case_runs.run_id) = (standings.id, standings.run_id)`;
  const suspects = runs.filter((run) => mayBeFlagged(app.metrics, run));
  return flagsBySubject(db, app.metrics, suspects, results);
}
