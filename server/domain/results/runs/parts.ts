import type { Answer } from "../../../engine/generation/types.ts";
import type { Score } from "../../../engine/judging/types.ts";
import type { JsonObject } from "../../../platform/core/json.ts";
import { laterFields } from "../../../platform/core/later-fields.ts";
import { columnDecoder, type Prisma } from "../../../platform/db/client.ts";
import type { CaseContent } from "../../catalog/content/input.ts";
import { contentOf, metadataOf } from "../../catalog/content/stored.ts";
import { fillIn, hashesIn, type Outline } from "../blobs/blobs.ts";
import { rejoined, withOutputInTranscript } from "../blobs/outlines.ts";

const ANSWER = laterFields<Answer>({ warnings: [], tools: null, logs: [], offeredTools: null, conversation: null });
const SCORE = laterFields<Score>({ label: null });

const decodeScores = columnDecoder<Score[]>((stored) => stored.map(SCORE.upgrade));
const decodeAnswer = columnDecoder<Answer>((stored) => ({
  ...ANSWER.upgrade(stored),
  stepScores: decodeScores(stored.stepScores),
}));

/**
 * Something of a case run that may be large, and so is read only when it is asked for. `scores` come with no verdicts
 * and no details, and `verdicts` gives them whole.
 */
export type Part =
  "content" | `content.${keyof CaseContent}` | "metadata" | "answer" | `answer.${keyof Answer}` | "scores" | "verdicts";

type Fields<P, Column extends string, Whole> = P extends Column
  ? keyof Whole
  : P extends `${Column}.${infer Field extends string & keyof Whole}`
    ? Field
    : never;

/** What a case run gains when these parts of it are read. */
export interface Parts<P extends Part> {
  content: Pick<CaseContent, Fields<P, "content", CaseContent>>;
  /** Null until the target has answered. */
  answer: Pick<Answer, Fields<P, "answer", Answer>> | null;
  metadata: P extends "metadata" ? JsonObject : never;
  scores: P extends "scores" | "verdicts" ? Score[] : never;
}

export type Column = "content" | "metadata" | "answer" | "scores";
export type StoredColumns = Partial<Record<Column, Prisma.JsonValue>>;

/** Parts that still lack their blobs. */
export interface Outlined<P extends Part> {
  hashes: string[];
  /** Null when a blob is missing, which means that the case run has been deleted. */
  complete(blobs: Map<string, unknown>): Parts<P> | null;
}

export function columnsWith(parts: readonly Part[]): Column[] {
  return [...new Set(parts.map((part) => (part === "verdicts" ? "scores" : (part.split(".")[0] as Column))))];
}

/** Decodes the columns that hold these parts, and keeps nothing else of them. */
export function outlined<P extends Part>(stored: StoredColumns, parts: readonly P[]): Outlined<P> {
  const content = stored.content ? picked(contentOf({ content: stored.content }), "content", parts) : {};
  const answer = stored.answer ? picked(withOutputInTranscript(decodeAnswer(stored.answer)), "answer", parts) : null;
  const decodedScores = stored.scores ? decodeScores(stored.scores) : [];
  const scores = parts.some((part) => part === "verdicts") ? decodedScores : decodedScores.map(brief);
  const metadata = metadataOf({ metadata: stored.metadata ?? null });
  const outlines = [content, answer ?? {}, ...(answer?.transcript ?? []), ...scores] as Outline[];
  const hashes = hashesIn(outlines);
  return {
    hashes,
    complete(blobs) {
      if (!hashes.every((hash) => blobs.has(hash))) return null;
      for (const outline of outlines) fillIn(outline, blobs);
      return { content, answer, metadata, scores: scores.map(rejoined) } as Parts<P>;
    },
  };
}

function picked<T extends object>(outline: T & Outline, column: Column, parts: readonly string[]): Partial<T> {
  if (parts.includes(column)) return outline;
  const wanted = (fields: object) => Object.entries(fields).filter(([field]) => parts.includes(`${column}.${field}`));
  const blobs = Object.fromEntries(wanted(outline.blobs ?? {}));
  return Object.fromEntries([...wanted(outline), ["blobs", blobs]]) as Partial<T>;
}

function brief(score: Score): Score {
  if (score.status !== "SCORED") return score;
  const { blobs: _blobs, verdictTexts: _texts, ...rest }: typeof score & Outline & { verdictTexts?: string[] } = score;
  return { ...rest, verdicts: [], details: null };
}
