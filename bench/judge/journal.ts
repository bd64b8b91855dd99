import fs from "node:fs";
import type { Score } from "../../server/engine/judging/types.ts";
import { fingerprint } from "../../server/platform/core/json.ts";

/** Gives the score that was kept for `question`, or else gets it and keeps it. */
export type Journal = (question: unknown, score: () => Promise<Score>) => Promise<Score>;

/** Judging on a CPU takes hours, so each score is appended to `file` as it comes. With no file, nothing is kept. */
export function openJournal(file: string | undefined): Journal {
  if (!file) return (_, score) => score();
  const lines = fs.readFileSync(file, { encoding: "utf8", flag: "a+" }).split("\n").filter(Boolean);
  const kept = new Map<string, Score>(lines.map((line) => JSON.parse(line)));
  return async (question, score) => {
    const key = fingerprint(question);
    const known = kept.get(key);
    if (known) return known;
    const scored = await score();
    fs.appendFileSync(file, `${JSON.stringify([key, scored])}\n`);
    return scored;
  };
}
