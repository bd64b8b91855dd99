import { PAIR_SCORES } from "../../../engine/judging/pairwise.ts";
import { inPercent, sum } from "../../../engine/statistics/estimate.ts";
import { type OutcomeTally, type Preference, preferenceOf } from "../../../engine/statistics/preference.ts";
import { counted } from "../../../platform/core/words.ts";
import { type Db, Prisma, type Run } from "../../../platform/db/client.ts";
import { type Page, pagedSql } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { termsOf } from "./pairwise.ts";

export type PairOutcome = keyof typeof PAIR_SCORES | "UNDECIDED";
export type PairwiseVerdict = "CANDIDATE_PREFERRED" | "BASELINE_PREFERRED" | "NO_CLEAR_PREFERENCE" | "INCONCLUSIVE";

/** The win rate is in percent. */
export interface PairwiseResults extends Omit<Preference, "differs"> {
  verdict: PairwiseVerdict;
  /** The ties on which the judge's verdict changed with the order. */
  splits: number;
  findings: string[];
}

export interface Pair {
  /** Of its case run, which holds the candidate's answer. */
  id: string;
  /** Of the baseline's case run. */
  baselineId: string;
  outcome: PairOutcome;
}

const MEANINGS: Record<PairwiseVerdict, string> = {
  CANDIDATE_PREFERRED: "The judge prefers the candidate, by more than chance would explain.",
  BASELINE_PREFERRED: "The judge prefers the baseline, by more than chance would explain.",
  NO_CLEAR_PREFERENCE: "The judge prefers neither by more than chance would explain.",
  INCONCLUSIVE: "The pairs with no verdict could decide it.",
};

function pairsOf({ id }: Run): Prisma.Sql {
  return Prisma.sql`(
    select id, key, metadata ->> 'baselineCaseRunId' as baseline_id, (scores #>> '{0,details,isSplit}')::boolean as is_split,
      case (scores #>> '{0,value}')::float8
        when ${PAIR_SCORES.WIN} then 'WIN' when ${PAIR_SCORES.TIE} then 'TIE' when ${PAIR_SCORES.LOSS} then 'LOSS'
        else 'UNDECIDED'
      end as outcome
    from case_runs where run_id = ${id}::uuid
  ) as pair`;
}

/** Null until the judging has ended. */
export async function pairwiseResults(db: Db, run: Run): Promise<PairwiseResults | null> {
  if (run.status === "RUNNING") return null;
  const count = (outcome: PairOutcome) => Prisma.sql`count(*) filter (where outcome = ${outcome})::int`;
  const tallies = await db.$queryRaw<(OutcomeTally & { splits: number })[]>`
    select wins, ties, losses, undecided, sum(splits)::int as splits, count(*)::int as cases from (
      select ${count("WIN")} as wins, ${count("TIE")} as ties, ${count("LOSS")} as losses,
        ${count("UNDECIDED")} as undecided, count(*) filter (where is_split) as splits
      from ${pairsOf(run)} group by key
    ) as cases group by wins, ties, losses, undecided`;
  const { differs: _, winRate, ...preference } = preferenceOf(tallies, run.trials);
  const verdict = pairwiseVerdict(tallies, run.trials);
  const splits = sum(tallies, (tally) => tally.splits);
  const notes = [
    [splits, "tie", "on which the verdict changed with the order."],
    [preference.undecided, "pair", "with no verdict. The interval allows for any outcome there."],
    [termsOf(run).leftOut, "case", "left out, as edited or in only one of the runs."],
  ] as const;
  const findings = notes.flatMap(([amount, noun, about]) =>
    amount > 0 ? `There ${amount === 1 ? "is" : "are"} ${counted(amount, noun)} ${about}` : [],
  );
  return {
    ...preference,
    winRate: winRate && inPercent(winRate),
    verdict,
    splits,
    findings: [MEANINGS[verdict], ...findings],
  };
}

function pairwiseVerdict(tallies: OutcomeTally[], trials: number): PairwiseVerdict {
  const { wins, losses, winRate, differs } = preferenceOf(tallies, trials);
  if (differs) return wins > losses ? "CANDIDATE_PREFERRED" : "BASELINE_PREFERRED";
  const differsIfAllAre = (outcome: "wins" | "losses") =>
    preferenceOf(
      tallies.map((tally) => ({ ...tally, [outcome]: tally[outcome] + tally.undecided, undecided: 0 })),
      trials,
    ).differs;
  return !winRate || differsIfAllAre("wins") || differsIfAllAre("losses") ? "INCONCLUSIVE" : "NO_CLEAR_PREFERENCE";
}

/** In the order of the cases. */
export async function listPairs(caller: Caller, run: Run, outcome: PairOutcome | null, page: Page): Promise<Pair[]> {
  requireScope(caller, "run:read");
  return caller.db.$queryRaw`
    select * from (
      select id, baseline_id as "baselineId", outcome from ${pairsOf(run)} where ${outcome}::text is null or outcome = ${outcome}::text
    ) as pairs ${pagedSql("oldestFirst", page)}`;
}
