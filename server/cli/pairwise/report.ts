import { counted, rounded } from "../../platform/core/words.ts";
import type { Client } from "../client/client.ts";
import type { PairwiseReportQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { oneLine, pValueText } from "../reports/words.ts";
import { redacted } from "../runs/results.ts";
import { table } from "../terminal/print.ts";

const REPORT = graphql(`
  query PairwiseReport($id: ID!) {
    pairwise(id: $id) {
      id rubric judgeName leftOutCount
      baseline { id name }
      candidate { id name }
      run { status stoppedBy summary { judgeUsage { calls inputTokens outputTokens cost } } }
      results { verdict wins ties losses undecided splits winRate { value low high } pValue findings }
      firstLosses: pairs(outcome: LOSS, first: 5) { nodes { candidate { name scores { verdicts { reason } } } } }
      firstUndecided: pairs(outcome: UNDECIDED, first: 20) { nodes { candidate { error { code message } } } }
    }
  }
`);

export type PairwiseReport = PairwiseReportQuery["pairwise"];

export async function readPairwise(client: Client, id: string, secrets: string[]): Promise<PairwiseReport> {
  const { pairwise } = await client.request(REPORT, { id });
  return JSON.parse(JSON.stringify(pairwise), (_, each) => (typeof each === "string" ? redacted(each, secrets) : each));
}

export function pairwiseLines(report: PairwiseReport): string[] {
  const { baseline, candidate, results, run, firstLosses, firstUndecided } = report;
  if (!results) return [];
  const { wins, ties, losses, winRate, pValue } = results;
  const usage = run.summary?.judgeUsage;
  const cost = usage?.cost ? `, cost ${Number(usage.cost.toPrecision(3))}` : "";
  const errors = firstUndecided.nodes.flatMap(({ candidate }) => candidate.error ?? []);
  return [
    ...firstLosses.nodes.map(
      ({ candidate: { name, scores } }) =>
        `✗ Lost ${oneLine(name, 60)} (the baseline came first): ${oneLine(scores[0]?.verdicts[0]?.reason ?? "")}`,
    ),
    ...new Set(errors.map(({ code, message }) => `! ${code}: ${oneLine(message, 800)}`)),
    "",
    ...table([
      ["Baseline", oneLine(baseline?.name ?? "Deleted")],
      ["Candidate", oneLine(candidate?.name ?? "Deleted")],
      ["Pairs", `${wins} won, ${ties} tied, ${losses} lost`],
      [
        "Win rate",
        winRate
          ? `${rounded(winRate.value)}% (95% interval ${rounded(winRate.low)} to ${rounded(winRate.high)}, ${pValueText(pValue)})`
          : "-",
      ],
      ["Judge", `${oneLine(report.judgeName)}, ${counted(usage?.calls ?? 0, "call")}${cost}`],
    ]),
    "",
    results.findings.join(" "),
  ];
}
