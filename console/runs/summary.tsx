import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { RunQuery, SummaryFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { metricName } from "../results/score-chips.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { type Figure, Figures, tally } from "../ui/figures.tsx";
import { cost, count, duration, interval, percent, percentAgainst, score } from "../ui/format.ts";
import { Disclosure } from "../ui/labelled.tsx";
import { RowTitle } from "../ui/links.tsx";
import { ShareBar } from "../ui/share-bar.tsx";
import { colorOf } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";

graphql(`
  fragment Summary on RunSummary {
    passHatK flakyCount mustPassFailed mustPassErrored
    passRate { value low high }
    latency { p50 p95 }
    targetUsage { inputTokens outputTokens cost }
    judgeUsage { calls cost }
    userUsage { calls cost }
    metrics { metric label step mean scored passed skipped errored }
    flakyCases(first: 100) { nodes { key name passed failed } }
  }
`);

/** A run's headline numbers: its counts while it runs, and its statistics once it has ended. */
export function RunFigures({ counts, summary, status, stoppedBy, trials, passThreshold }: RunQuery["run"]): ReactNode {
  const outcomes: Figure[] = [
    { ...tally("Passed", counts.passed, "green"), note: `${percent(passThreshold)} must pass` },
    { ...tally("Failed", counts.failed, "red"), note: "Fell short of a threshold" },
    { ...tally("Errored", counts.errored, "violet"), note: "Could not be judged" },
  ];
  // A run that is not whole has no pass rate to speak of, so it leads with how far it got.
  const progress = (label: string, amount: number) => ({
    label,
    value: count(amount),
    note: `of ${count(counts.total)}`,
  });
  if (!summary) return <Figures figures={[progress("Done", counts.total - counts.pending), ...outcomes]} />;
  const isCutShort = status === "CANCELLED" || !!stoppedBy;
  const { passRate, latency, targetUsage, judgeUsage, userUsage } = summary;
  const tokens = targetUsage.inputTokens + targetUsage.outputTokens;
  const figures: Figure[] = [
    isCutShort || status === "ERRORED"
      ? progress(isCutShort ? "Judged before it stopped" : "Judged", counts.passed + counts.failed)
      : {
          label: "Pass rate",
          value: percentAgainst(passRate.value, passThreshold),
          color: colorOf(status),
          note: interval(passRate),
        },
    ...outcomes,
    { label: "Median latency", value: duration(latency?.p50), note: `p95 ${duration(latency?.p95)}` },
    {
      label: "Target's tokens",
      value: tokens > 0 ? count(tokens) : "–",
      note: targetUsage.cost === null ? "Cost unknown" : `Cost ${cost(targetUsage.cost)}`,
    },
  ];
  for (const [label, usage] of Object.entries({ "Judge's cost": judgeUsage, "Simulated user's cost": userUsage })) {
    const value = usage.cost === null ? "Unknown" : cost(usage.cost);
    if (usage.calls > 0) figures.push({ label, value, note: count(usage.calls, "call") });
  }
  return (
    <>
      <Figures figures={figures} />
      {summary.metrics.length > 0 && <MetricMeans {...summary} />}
      {trials > 1 && !isCutShort && <FlakyCases {...summary} trials={trials} />}
    </>
  );
}

function MetricMeans({ metrics }: SummaryFragment): ReactNode {
  const bar = ({ scored, passed, errored }: SummaryFragment["metrics"][number]) => {
    const shares = [
      { color: "green", amount: passed },
      { color: "red", amount: scored - passed },
      { color: "violet", amount: errored },
    ];
    return (
      <ShareBar
        label={`${passed} of ${scored + errored} passed`}
        total={scored + errored}
        shares={shares}
        width={160}
      />
    );
  };
  return (
    <DataTable
      rows={metrics}
      columns={[
        {
          title: "Metric",
          fill: true,
          cell: (each) => (
            <Text fw={500} truncate>
              {metricName(each)}
            </Text>
          ),
        },
        { title: "Outcomes", untitled: true, from: "sm", cell: bar },
        { title: "Mean", right: true, cell: ({ mean }) => score(mean) },
        { title: "Passed", right: true, cell: ({ passed, scored }) => `${count(passed)} / ${count(scored)}` },
        { title: "Errored", right: true, cell: ({ errored }) => count(errored) },
        { title: "Skipped", from: "sm", right: true, cell: ({ skipped }) => count(skipped) },
      ]}
    />
  );
}

function FlakyCases({ passHatK, flakyCount, flakyCases, trials }: SummaryFragment & { trials: number }): ReactNode {
  const search = useSearch();
  const label = `${percent(passHatK)} of cases passed all ${trials} trials · ${count(flakyCount, "flaky case")}`;
  if (flakyCount === 0) return <Text fw={500}>{label}</Text>;
  return (
    <Disclosure label={label}>
      <DataTable
        rows={flakyCases.nodes}
        keyOf={({ key }) => key}
        columns={[
          {
            title: "Case",
            fill: true,
            cell: ({ name }) => (
              <RowTitle to={search.link({ search: name, show: null, after: null, before: null })}>{name}</RowTitle>
            ),
          },
          { title: "Passed", right: true, cell: ({ passed }) => passed },
          { title: "Failed", right: true, cell: ({ failed }) => failed },
        ]}
      />
      {flakyCount > flakyCases.nodes.length && (
        <Text c="dimmed">
          These are the first {flakyCases.nodes.length} of {count(flakyCount)}. Export the results to see them all.
        </Text>
      )}
    </Disclosure>
  );
}
