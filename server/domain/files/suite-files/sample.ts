import { fingerprint } from "../../../platform/core/json.ts";
import { counted } from "../../../platform/core/words.ts";
import type { TestCaseFields } from "../../catalog/content/input.ts";
import { type Plan, type Selection, selectionOf } from "../../results/runs/plan.ts";
import { withCases } from "../../results/runs/warnings.ts";

export interface ChosenCases extends Pick<Plan, "warnings"> {
  /** In the file's order. */
  cases: TestCaseFields[];
  selection: Selection;
}

/**
 * The cases that a run of a file is to have. A sample is drawn by a hash of each key, so every machine draws the same
 * one, and adding a case to the file displaces at most one. The cases that must pass are drawn first.
 */
export function chooseCases(all: TestCaseFields[], tags: string[], limit: number | null): ChosenCases {
  const eligible = all.filter(
    (each) => each.enabled && (tags.length === 0 || each.tags.some((tag) => tags.includes(tag))),
  );
  if (limit === null || limit >= eligible.length)
    return { cases: eligible, selection: selectionOf(tags), warnings: [] };

  const draws = eligible.map((each) => ({ each, lot: `${each.mustPass ? 0 : 1} ${fingerprint(each.key)}` }));
  const shuffled = draws.sort((a, b) => (a.lot < b.lot ? -1 : 1)).map(({ each }) => each);
  const drawn = new Set(shuffled.slice(0, limit));
  const missed = shuffled.slice(limit).filter(({ mustPass }) => mustPass).length;
  const ofMustPass = missed > 0 ? `, which include ${counted(missed, "mustPass case")}` : "";
  const message = `This is a sample of ${limit} of ${eligible.length} cases. Its verdict says nothing of the others${ofMustPass}.`;
  return {
    cases: eligible.filter((each) => drawn.has(each)),
    selection: { ...selectionOf(tags), sample: { size: limit, outOf: eligible.length } },
    warnings: [withCases({ code: "SAMPLED", message }, [])],
  };
}
