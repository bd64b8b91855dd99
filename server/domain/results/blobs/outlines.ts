import type { Answer } from "../../../engine/generation/types.ts";
import type { Score } from "../../../engine/judging/types.ts";
import { Prisma } from "../../../platform/db/client.ts";
import type { CaseContent } from "../../catalog/content/input.ts";
import { hashSql, type NewBlobs, outlineOf, SHORTEST_BLOB } from "./blobs.ts";

/** The fields of a case that go into blobs when they are long. A query on `case_runs` can rely only on the others. */
const LONG_CONTENT: (keyof CaseContent)[] = [
  "input",
  "history",
  "variables",
  "toolResults",
  "toolMocks",
  "expectedOutput",
  "context",
  "rubric",
];

/**
 * A lateral subquery that takes the `content` beside it apart, into its `outline` and the `hashes` and `blob_values`
 * of its blobs. It has no row for a case with no long field, and does not parse one that is too short to have any.
 */
export const CONTENT_OUTLINE: Prisma.Sql = Prisma.sql`(
  with field as materialized (
    select key, value, case when key = any(${LONG_CONTENT}::text[]) and octet_length(value::text) >= ${SHORTEST_BLOB}::int
      then ${hashSql(Prisma.sql`value`)} end as hash
    from json_each(content)
  )
  select array_agg(hash::uuid) as hashes, array_agg(value) as blob_values, (
    select json_object_agg(key, value) from (
      select key, value from field where hash is null
      union all select 'blobs', json_object_agg(key, hash) from field where hash is not null
    ) as kept
  ) as outline
  from field where hash is not null and octet_length(content::text) > ${2 * SHORTEST_BLOB}::int having count(*) > 0
)`;

/** What the target was given tends to be the same in every run. What it said does not, and stays in the row. */
export function answerOutline(answer: Answer, blobs: NewBlobs): object {
  const transcript = answer.transcript.map((entry) => {
    if (entry.kind === "TOOL_RESULT" || entry.kind === "USER_MESSAGE") return outlineOf(entry, ["content"], blobs);
    const repeatsOutput = entry.content === answer.output && entry.content.length >= SHORTEST_BLOB;
    return repeatsOutput ? { ...entry, content: null } : entry;
  });
  return outlineOf({ ...answer, transcript }, ["retrievedContext", "tools", "logs"], blobs);
}

/** A long output is stored once. The entry of the transcript that says it has null for its content. */
export function withOutputInTranscript(answer: Answer): Answer {
  const content = answer.output ?? "";
  return {
    ...answer,
    transcript: answer.transcript.map((entry) => (entry.content === null ? { ...entry, content } : entry)),
  };
}

/** The texts that verdicts are about come from the case, so they repeat even when the judge words its reasons anew. */
export function scoreOutline(score: Score, blobs: NewBlobs): object {
  if (score.status !== "SCORED") return score;
  if (JSON.stringify(score.verdicts).length < SHORTEST_BLOB) return outlineOf(score, ["details"], blobs);
  const verdictTexts = score.verdicts.map(({ text }) => text);
  const verdicts = score.verdicts.map(({ text: _text, ...verdict }) => verdict);
  return outlineOf({ ...score, verdicts, verdictTexts }, ["verdicts", "verdictTexts", "details"], blobs);
}

/** A score whose blobs have been filled in, with its verdicts and their texts together again. */
export function rejoined({ verdictTexts, ...score }: Score & { verdictTexts?: string[] }): Score {
  if (!verdictTexts || score.status !== "SCORED") return score;
  return { ...score, verdicts: score.verdicts.map((verdict, at) => ({ ...verdict, text: verdictTexts[at] ?? "" })) };
}
