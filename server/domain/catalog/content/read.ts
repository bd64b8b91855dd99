import type { Db, TestCase } from "../../../platform/db/client.ts";
import { everyPage, type Page } from "../../../platform/db/page.ts";
import { inSizedBatches } from "../../../platform/db/sized.ts";

/** For Prisma's `omit`: the two columns that may be large. */
export const HEAD_ONLY = { content: true, metadata: true } as const;

export type TestCaseHead = Omit<TestCase, keyof typeof HEAD_ONLY>;

/** The whole of these cases as they are now, in their order and in batches of a few MiB. Deleted ones are left out. */
export async function* readTestCases(db: Db, heads: readonly { id: string }[]): AsyncGenerator<TestCase[]> {
  for await (const some of inSizedBatches(db, "test_cases", ["content", "metadata"], heads)) {
    const rows = await db.testCase.findMany({ where: { id: { in: some.map(({ id }) => id) } } });
    const byId = new Map(rows.map((row) => [row.id, row]));
    yield some.flatMap(({ id }) => byId.get(id) ?? []);
  }
}

/** The same for every case of a paged list. */
export async function* everyTestCase(
  db: Db,
  list: (page: Page) => Promise<{ id: string }[]>,
): AsyncGenerator<TestCase[]> {
  for await (const heads of everyPage(list)) yield* readTestCases(db, heads);
}
