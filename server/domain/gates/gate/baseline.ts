import type { Db, Run } from "../../../platform/db/client.ts";
import { type Comparison, compareFinished } from "../../results/comparisons/compare.ts";
import { hasTooFewPairs } from "../../results/comparisons/regression.ts";
import { type Baseline, isSnapshot, outlineOf } from "../../results/comparisons/snapshot.ts";
import { planOf } from "../../results/runs/plan.ts";
import { withLabels } from "../../results/runs/runs.ts";

const RUNS_PER_LOOK = 20;

/** Why a run cannot be another's baseline, or null if it can. */
export function unfitAsBaseline(baseline: Baseline, run: Run): string | null {
  if (baseline.id === run.id) return "A run cannot be its own baseline.";
  if (!isSnapshot(baseline) && baseline.status === "RUNNING") return "The baseline has not finished.";
  const [before, after] = [outlineOf(baseline), outlineOf(run)];
  if (before.isVariant) return "The baseline is a variant in an experiment, which no gate can rest on.";
  if (isSnapshot(baseline) && before.name !== after.name) return "The baseline is the report of another suite.";
  if (before.rescoring && before.rescoring !== after.rescoring) {
    return "The baseline was scored again by other metrics, so its pass rate means something else.";
  }
  if (before.narrowing && before.narrowing !== after.narrowing) {
    return "The baseline ran only some of the cases.";
  }
  return null;
}

/** Compares a run with the newest earlier one that has its name and these labels, reached a verdict, and is fit. */
export async function compareWithNewest(db: Db, run: Run, labels: Record<string, string>): Promise<Comparison | null> {
  for (let skip = 0; ; skip += RUNS_PER_LOOK) {
    const earlier = await db.run.findMany({
      where: {
        workspaceId: run.workspaceId,
        name: run.name,
        id: { lt: run.id },
        status: { in: ["PASSED", "FAILED"] },
        // Scoring old answers again would otherwise make them the newest.
        trigger: { not: "RESCORE" },
        AND: withLabels(labels),
      },
      orderBy: [{ originAt: "desc" }, { id: "desc" }],
      skip,
      take: RUNS_PER_LOOK,
    });
    for (const baseline of earlier.filter((each) => !unfitAsBaseline(each, run))) {
      const comparison = await compareFinished(db, { baseline, candidate: run });
      if (!looksNarrowed(baseline, comparison)) return comparison;
    }
    if (earlier.length < RUNS_PER_LOOK) return null;
  }
}

/** Release 1.0 did not record a run's tags, so a run of its with only a few of today's cases is taken to have had some. */
function looksNarrowed(baseline: Run, { counts, change }: Comparison): boolean {
  return (
    !planOf(baseline).selection &&
    !counts.EDITED &&
    !counts.ONLY_IN_BASELINE &&
    change !== null &&
    hasTooFewPairs(change)
  );
}
