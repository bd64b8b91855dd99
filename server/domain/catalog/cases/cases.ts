import { z } from "zod";
import { name, parse } from "../../../platform/core/input.ts";
import { found, type Prisma, type TestCase } from "../../../platform/db/client.ts";
import { nameContains, type Page, paged } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { HEAD_ONLY, type TestCaseHead } from "../content/read.ts";
import type { Owner } from "./owner.ts";

const filterInput = z.object({ search: name.nullish(), tag: name.nullish(), enabled: z.boolean().nullish() });

export type CaseFilter = z.input<typeof filterInput>;

/** `readTestCases` gives the rest of them. */
export async function listTestCases(
  caller: Caller,
  owner: Owner,
  filter: CaseFilter,
  page: Page,
): Promise<TestCaseHead[]> {
  requireScope(caller, "test_case:read");
  return caller.db.testCase.findMany({
    ...paged(matching(owner, filter), "oldestFirst", page),
    omit: HEAD_ONLY,
  });
}

export async function countTestCases(caller: Caller, owner: Owner, filter: CaseFilter): Promise<number> {
  requireScope(caller, "test_case:read");
  return caller.db.testCase.count({ where: matching(owner, filter) });
}

export async function getTestCase(caller: Caller, id: string): Promise<TestCase> {
  requireScope(caller, "test_case:read");
  return findTestCase(caller, id);
}

export function findTestCase({ db, workspaceId }: Caller, id: string): Promise<TestCase> {
  return found("test case", id, () => db.testCase.findFirst({ where: { id, workspaceId } }));
}

function matching(owner: Owner, filter: CaseFilter): Prisma.TestCaseWhereInput {
  const { search, tag, enabled } = parse(filterInput, filter);
  return { ...owner.ids, enabled: enabled ?? undefined, ...(tag && { tags: { has: tag } }), ...nameContains(search) };
}
