import { Prisma } from "../../../platform/db/client.ts";
import { expiryCutoff } from "./freshness.ts";
import { newestWholeRun, suiteEvidenceFor } from "./suite-evidence.ts";

/**
 * Whether deleting a row of `runs` could change where a case or a suite stands. Evidence for a version that is not live
 * matters until it expires, because undoing an edit makes it count again. The newest evidence of all always matters,
 * since it tells "changed" from "never run".
 */
export function decidesAStanding(liveFingerprints: string[], now: Date): Prisma.Sql {
  return Prisma.sql`
    (target_fingerprint = any(${liveFingerprints}::text[]) or finished_at > ${expiryCutoff(now)}::timestamptz) and (
      exists (select from evidence where run_id = runs.id)
      or runs.id in (${suiteEvidenceFor(Prisma.sql`runs`)}))
    or runs.id in (${newestWholeRun(Prisma.sql`runs.suite_id`)})
    or exists (
      select from evidence where run_id = runs.id and not exists (
        select from evidence later
        where later.test_case_id = evidence.test_case_id
          and (later.origin_at, later.run_id) > (evidence.origin_at, evidence.run_id)))`;
}
