import { slugOf, uniqueNames } from "../../../platform/core/slug.ts";
import { Prisma, type TestCase } from "../../../platform/db/client.ts";
import type { CaseContent, TestCaseFields } from "../content/input.ts";
import { contentFingerprint, contentOf, metadataOf } from "../content/stored.ts";

/** The columns of a case that come from its fields. */
export type CaseColumns = Omit<TestCaseFields, keyof CaseContent | "key"> & {
  key: string;
  content: CaseContent;
  fingerprint: string;
};

type KeyedFields = TestCaseFields & { key: string };

/** A stored case as input that would make it again. */
export function fieldsOf(row: TestCase): KeyedFields {
  const { name, key, judgeModelId, tags, enabled } = row;
  return { name, key, ...contentOf(row), judgeModelId, tags, metadata: metadataOf(row), enabled };
}

export function derivedKey({ name }: TestCaseFields): string {
  return slugOf(name) || "case";
}

/** A case that has no key gets one from its name, which is not among `takenKeys` or the other cases' keys. */
export function withKeys(cases: TestCaseFields[], takenKeys: string[] = []): KeyedFields[] {
  const uniqueKey = uniqueNames([...takenKeys, ...cases.flatMap(({ key }) => key ?? [])]);
  return cases.map((fields) => (hasKey(fields) ? fields : { ...fields, key: uniqueKey(derivedKey(fields)) }));
}

function hasKey(fields: TestCaseFields): fields is KeyedFields {
  return fields.key !== null;
}

export function columnsOf(cases: TestCaseFields[], takenKeys: string[] = []): CaseColumns[] {
  return withKeys(cases, takenKeys).map(({ name, key, judgeModelId, tags, metadata, enabled, ...content }) => {
    return { key, name, judgeModelId, tags, metadata, enabled, content, fingerprint: contentFingerprint(content) };
  });
}

/** Whether two rows of `test_cases`, by their names in a query, differ in anything that can be edited. */
export function casesDiffer(one: string, other: string): Prisma.Sql {
  const compared = ["name", "fingerprint", "judge_model_id", "tags", "metadata::jsonb", "enabled"];
  const of = (row: string) => compared.map((column) => `${row}.${column}`).join(", ");
  return Prisma.raw(`(${of(one)}) is distinct from (${of(other)})`);
}

/** Follows `on conflict` in an insert into `test_cases as stored`. A case that is the same is not touched. */
export const OVERWRITE_CASE: Prisma.Sql = Prisma.sql`
  do update set (name, content, fingerprint, judge_model_id, tags, metadata, enabled, updated_at) =
    (excluded.name, excluded.content, excluded.fingerprint, excluded.judge_model_id, excluded.tags, excluded.metadata,
      excluded.enabled, excluded.updated_at)
  where ${casesDiffer("stored", "excluded")}`;
