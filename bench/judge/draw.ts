import type { LabelledSample } from "../../server/cli/metric/labelled.ts";
import { fingerprint } from "../../server/platform/core/json.ts";

/**
 * Good and bad answers in turn, in an order that only the seed decides. A smaller draw is the start of a larger one,
 * so a measurement can be extended or cut short without anyone choosing its rows.
 */
export function draw(rows: LabelledSample[], count: number, seed: string): LabelledSample[] {
  const shuffled = rows
    .map((row) => ({ row, rank: fingerprint([seed, row.place]) }))
    .sort((a, b) => (a.rank < b.rank ? -1 : 1))
    .map(({ row }) => row);
  const good = shuffled.filter((row) => row.good);
  const bad = shuffled.filter((row) => !row.good);
  return shuffled.flatMap((_, index) => [good[index] ?? [], bad[index] ?? []].flat()).slice(0, count);
}
