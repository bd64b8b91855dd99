import { Prisma } from "../../../platform/db/client.ts";
import type { Owner } from "../../catalog/cases/owner.ts";
import { columnsOf } from "../../catalog/cases/rows.ts";
import { recordsOf } from "../../catalog/cases/write.ts";
import type { TestCaseFields } from "../../catalog/content/input.ts";

/**
 * A query for the case runs of a run to be, which Postgres copies without their passing through this process. Its
 * columns are `sequence`, to order by, and those of `case_runs`: test_case_id, key, name, tags, content, metadata,
 * case_fingerprint, judge_model_id, trial, status, answer, scores, error, warnings and answered_at.
 */
export type CaseRunSource = Prisma.Sql;

export interface CaseSelection {
  /** These cases, enabled or not. Without it, the enabled ones. */
  ids?: string[] | null;
  /** Only cases with at least one of these tags. */
  tags?: string[] | null;
}

const NOT_STARTED = Prisma.sql`
  'QUEUED'::case_run_status as status, null::json as answer, '[]'::json as scores, null::json as error,
  null::json as warnings, null::timestamptz as answered_at`;

const METADATA = Prisma.sql`nullif(metadata::text, '{}')::json as metadata`;

/** Whether a case run's answer is whole, so that it can be scored without calling the target again. */
export const HAS_ANSWER: Prisma.Sql = Prisma.sql`
  answer ->> 'output' is not null and not jsonb_path_exists(answer::jsonb, '$.steps[*] ? (@.status == "ERRORED")')`;

export function storedCases(owner: Owner, { ids, tags }: CaseSelection, trials: number): CaseRunSource {
  return Prisma.sql`
    select id as sequence, id as test_case_id, key, name, tags, content, fingerprint as case_fingerprint,
      ${METADATA}, judge_model_id::text, trial, ${NOT_STARTED}
    from test_cases, generate_series(1, ${trials}::int) as trial
    where ${owner.column} = ${owner.id}::uuid
      and ${ids ? Prisma.sql`id = any(${ids}::uuid[])` : Prisma.sql`enabled`} and ${tagged(tags)}`;
}

/** Cases that come with the run and are stored nowhere else. They must have been validated. */
export function givenCases(cases: TestCaseFields[], trials: number): CaseRunSource {
  return Prisma.sql`
    select ordinality as sequence, null::uuid as test_case_id, key, name, tags, content, fingerprint as case_fingerprint,
      ${METADATA}, "judgeModelId"::text as judge_model_id, trial, ${NOT_STARTED}
    from ${recordsOf(columnsOf(cases))}, generate_series(1, ${trials}::int) as trial`;
}

/**
 * A run's results, with those that errored or were cancelled queued again. Whole answers are kept, except one that
 * missed a required mock and would only miss it again. Half a conversation starts over, as its thread id is new. A case
 * that had no judge takes the one that it has been given since.
 */
export function retriedCases(runId: string, { keepScores }: { keepScores: boolean }): CaseRunSource {
  return Prisma.sql`
    select id as sequence, test_case_id, key, name, tags, content, metadata, case_fingerprint, trial,
      coalesce(judge_model_id, (
        select c.judge_model_id::text from test_cases c where c.id = test_case_id and error ->> 'code' = 'NO_JUDGE_MODEL'
      )) as judge_model_id,
      case when settled then status else 'QUEUED' end as status,
      case when settled or answered then answer end as answer,
      case when settled then scores else '[]' end as scores,
      null::json as error,
      case when settled then warnings end as warnings,
      case when settled or answered then answered_at end as answered_at
    from case_runs, lateral (select ${keepScores}::boolean and status in ('PASSED', 'FAILED') as settled,
      ${HAS_ANSWER} and error ->> 'code' is distinct from 'MOCK_UNUSED' as answered) as state
    where run_id = ${runId}::uuid`;
}

/** A run's answers, queued to be scored. A case run that has no answer ends as it did, and none is any case's history. */
export function rescoredCases(runId: string, { keepOwnJudges }: { keepOwnJudges: boolean }): CaseRunSource {
  return Prisma.sql`
    select id as sequence, null::uuid as test_case_id, key, name, tags, content, metadata, case_fingerprint,
      case when ${keepOwnJudges}::boolean then judge_model_id end as judge_model_id, trial,
      case when answered then 'QUEUED' else 'ERRORED' end::case_run_status as status,
      answer, '[]'::json as scores, case when answered then null else error end as error,
      null::json as warnings, answered_at
    from case_runs, lateral (select ${HAS_ANSWER} as answered) as state
    where run_id = ${runId}::uuid`;
}

function tagged(tags: string[] | null | undefined): Prisma.Sql {
  return tags?.length ? Prisma.sql`tags && ${tags}::text[]` : Prisma.sql`true`;
}
