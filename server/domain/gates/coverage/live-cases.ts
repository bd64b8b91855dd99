import { z } from "zod";
import { name, parse } from "../../../platform/core/input.ts";
import { Prisma } from "../../../platform/db/client.ts";
import { allOf, containing } from "../../../platform/db/conditions.ts";
import { type Page, paged, pagedSql } from "../../../platform/db/page.ts";
import type { Owner } from "../../catalog/cases/owner.ts";
import { HEAD_ONLY, type TestCaseHead } from "../../catalog/content/read.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { LIVE_STATES, type LiveState, liveStates } from "./live-results.ts";

const filterInput = z.object({ text: name.nullish(), tag: name.nullish(), state: z.enum(LIVE_STATES).nullish() });

type Filter = z.input<typeof filterInput>;

/** An owner's enabled cases, by their live results. */
export async function liveCounts(caller: Caller, owner: Owner): Promise<Record<LiveState, number>> {
  requireScope(caller, "run:read");
  const groups = await caller.db.$queryRaw<{ state: LiveState; cases: number }[]>`
    select state, count(*)::int as cases from (${await liveStates(caller, owner)}) as live where enabled group by state`;
  const counts = { PASSING: 0, FAILED: 0, ERRORED: 0, RUNNING: 0, STALE: 0, NEVER_RUN: 0 };
  for (const { state, cases } of groups) counts[state] = cases;
  return counts;
}

/** Finds an owner's cases by what they say and by how they do on the live version, oldest first. */
export async function findCases(caller: Caller, owner: Owner, filter: Filter, page: Page): Promise<TestCaseHead[]> {
  const rows = await caller.db.$queryRaw<{ id: string }[]>`
    select id from (${await matching(caller, owner, filter)}) as found ${pagedSql("oldestFirst", page)}`;
  return caller.db.testCase.findMany({
    ...paged({ id: { in: rows.map(({ id }) => id) } }, "oldestFirst", page),
    omit: HEAD_ONLY,
  });
}

export async function countFoundCases(caller: Caller, owner: Owner, filter: Filter): Promise<number> {
  const [{ cases }] = await caller.db.$queryRaw<[{ cases: number }]>`
    select count(*)::int as cases from (${await matching(caller, owner, filter)}) as found`;
  return cases;
}

async function matching(caller: Caller, owner: Owner, filter: Filter): Promise<Prisma.Sql> {
  requireScope(caller, "test_case:read", "run:read");
  const { text, tag, state } = parse(filterInput, filter);
  const conditions = [
    tag && Prisma.sql`${tag} = any(tags)`,
    state && Prisma.sql`enabled and state = ${state}`,
    text && Prisma.sql`${SEARCHED} ilike ${containing(text)}`,
  ];
  return Prisma.sql`select id from (${await liveStates(caller, owner)}) as live where ${allOf(conditions)}`;
}

const SEARCHED = Prisma.sql`concat_ws(chr(10), name, key, content ->> 'input', content ->> 'expectedOutput',
  content -> 'user' ->> 'goal',
  (select string_agg(turn ->> 'input', chr(10)) from json_array_elements(content -> 'turns') as turn),
  (select answer ->> 'output' from case_runs where id = live.case_run_id))`;
