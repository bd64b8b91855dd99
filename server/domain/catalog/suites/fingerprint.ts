import { fingerprint } from "../../../platform/core/json.ts";
import type { Db, Suite } from "../../../platform/db/client.ts";
import { gradingOf, hashedGrading } from "../content/grading.ts";

/**
 * Today's fingerprint of each suite: how it grades, and all its enabled cases. The pass threshold is left out, since
 * evidence is held against today's. A suite with no enabled case has none.
 */
export async function suiteFingerprints(db: Db, suites: readonly Suite[]): Promise<Map<string, string>> {
  const rows = await db.$queryRaw<{ id: string; judge: string | null; cases: string | null }[]>`
    select s.id, (select fingerprint from models where id = s.judge_model_id) as judge,
      (select encode(sha256(convert_to(string_agg(each, ',' order by each collate "C"), 'UTF8')), 'hex')
       from test_cases c left join models judge on judge.id = c.judge_model_id, concat(c.fingerprint, judge.fingerprint) as each
       where c.suite_id = s.id and c.enabled) as cases
    from unnest(${suites.map(({ id }) => id)}::uuid[], ${suites.map(({ judgeModelId }) => judgeModelId)}::uuid[]) as s (id, judge_model_id)`;
  const byId = new Map(rows.map((row) => [row.id, row]));
  return new Map(
    suites.flatMap((suite) => {
      const { judge, cases } = byId.get(suite.id) ?? {};
      return cases ? [[suite.id, fingerprint([hashedGrading(gradingOf(suite)), judge, cases])] as const] : [];
    }),
  );
}
