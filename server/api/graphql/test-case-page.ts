import type { GraphQLResolveInfo } from "graphql";
import { caseContentInput } from "../../domain/catalog/content/input.ts";
import { readTestCases, type TestCaseHead } from "../../domain/catalog/content/read.ts";
import { contentOf } from "../../domain/catalog/content/stored.ts";
import type { Caller } from "../../domain/workspaces/caller.ts";
import type { TestCase } from "../../platform/db/client.ts";
import type { Page } from "../../platform/db/page.ts";
import { type Connection, type PageArguments, pageOf, withinBytes } from "./connection.ts";
import { namesOnNodes } from "./selection.ts";

/** The fields that are known to need neither a case's content nor its metadata. Any other gets the whole case. */
const OF_THE_HEAD = new Set([
  ...["__typename", "id", "key", "name", "tags", "enabled", "createdAt", "updatedAt"],
  ...[
    "targetId",
    "target",
    "suiteId",
    "suite",
    "judgeModelId",
    "judgeModel",
    "latestCaseRun",
    "liveResult",
    "caseRuns",
  ],
]);

const STORED_FIELDS = new Set<string>([...caseContentInput.keyof().options, "metadata"]);

/** A page of test cases that hold what the query selects, which ends early if that is very large. */
export async function pageOfTestCases(
  { db }: Caller,
  args: PageArguments,
  info: GraphQLResolveInfo,
  list: (page: Page) => Promise<TestCaseHead[]>,
): Promise<Connection<TestCase>> {
  const page = await pageOf(args, list);
  const others = [...namesOnNodes(info)].filter((name) => !OF_THE_HEAD.has(name));
  if (others.length === 0) return page as Connection<TestCase>;
  const needsAll = others.some((name) => !STORED_FIELDS.has(name));
  return withinBytes(page, args, async function* (heads) {
    for await (const batch of readTestCases(db, heads))
      yield needsAll ? batch : batch.map((row) => keeping(others, row));
  });
}

/** Decoding needs the metrics and the turns. */
function keeping(fields: string[], row: TestCase): TestCase {
  const kept = Object.entries(contentOf(row)).filter(([field]) => ["metrics", "turns", ...fields].includes(field));
  return { ...row, metadata: fields.includes("metadata") ? row.metadata : {}, content: Object.fromEntries(kept) };
}
