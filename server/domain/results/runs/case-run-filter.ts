import { z } from "zod";
import { name, parse } from "../../../platform/core/input.ts";
import { Prisma, type Run } from "../../../platform/db/client.ts";
import { allOf, containing } from "../../../platform/db/conditions.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";

const caseRunFilterInput = z.object({
  statuses: z
    .array(z.enum(["QUEUED", "RUNNING", "PASSED", "FAILED", "ERRORED", "CANCELLED"]))
    .max(100)
    .nullish(),
  search: name.nullish(),
  text: name.nullish(),
  mustPass: z.boolean().nullish(),
  key: name.nullish(),
  tag: name.nullish(),
  reviewed: z.boolean().nullish(),
  reviewedByMe: z.boolean().nullish(),
});

export type CaseRunFilter = z.input<typeof caseRunFilterInput>;

/** A long prompt is in a blob. */
const searched = ({ workspaceId }: Run) => Prisma.sql`concat_ws(chr(10), name, content ->> 'input', answer ->> 'output',
  content -> 'user' ->> 'goal',
  (select string_agg(turn ->> 'input', chr(10)) from json_array_elements(content -> 'turns') as turn),
  (select value #>> '{}' from blobs where workspace_id = ${workspaceId}::uuid and hash = (content -> 'blobs' ->> 'input')::uuid))`;

/** A query for the ids of a run's case runs that a filter lets through. */
export function matchingCaseRuns(caller: Caller, run: Run, filter: CaseRunFilter): Prisma.Sql {
  const { statuses, search, text, mustPass, key, tag, reviewed, reviewedByMe } = parse(caseRunFilterInput, filter);
  if (typeof (reviewed ?? reviewedByMe) === "boolean") requireScope(caller, "review:read");
  const conditions = [
    Prisma.sql`run_id = ${run.id}::uuid`,
    statuses && Prisma.sql`status = any(${statuses}::case_run_status[])`,
    key && Prisma.sql`key = ${key}`,
    tag && Prisma.sql`${tag} = any(tags)`,
    search && Prisma.sql`name ilike ${containing(search)}`,
    text && Prisma.sql`${searched(run)} ilike ${containing(text)}`,
    typeof mustPass === "boolean" && Prisma.sql`(content ->> 'mustPass')::boolean = ${mustPass}`,
    typeof reviewed === "boolean" &&
      Prisma.sql`exists (select from reviews where case_run_id = case_runs.id and is_current) = ${reviewed}`,
    typeof reviewedByMe === "boolean" &&
      Prisma.sql`exists (
        select from reviews where case_run_id = case_runs.id and is_current and author_id = ${caller.authorId}::uuid
      ) = ${reviewedByMe}`,
  ];
  return Prisma.sql`select id from case_runs where ${allOf(conditions)}`;
}
