import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { can } from "../api/viewer.ts";
import { comparisonPath } from "../comparison/path.ts";
import type { StandingFragment as Standing } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { askToJudgePairwise } from "../pairwise/start.tsx";
import { metricName } from "../results/score-chips.tsx";
import { MoreMenu } from "../ui/actions.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { cost, count, duration, percent, score, signed } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Section } from "../ui/page.tsx";
import { Status } from "../ui/status.tsx";
import { askToDraft } from "./draft.tsx";

graphql(`
  fragment Standing on VariantStanding {
    passRate { value low high }
    difference { value low high }
    undecided cost alike isUnbeaten
    variant {
      id letter name
      run {
        id status targetId version { number } counts { total }
        summary {
          metrics { metric label step mean scored }
          targetUsage { inputTokens outputTokens }
          judgeUsage { calls cost }
          latency { p95 }
        }
      }
    }
  }
`);

const ABOUT =
  "Intervals are 95%, and differences are corrected for the number of comparisons. ★ marks what nothing beats on both pass rate and cost.";

export function StandingsTable({ standings }: { standings: Standing[] }): ReactNode {
  const navigate = useNavigate();
  const first = standings[0]?.variant;
  const metrics = new Set(standings.flatMap(({ variant }) => variant.run.summary?.metrics.map(metricName) ?? []));
  const columns: Column<Standing>[] = [
    { title: "Status", cell: ({ variant }) => <Status status={variant.run.status} /> },
    {
      title: "Variant",
      fill: true,
      minWidth: 160,
      cell: ({ variant, isUnbeaten, alike }) => (
        <RowTitle
          to={`/runs/${variant.run.id}`}
          detail={alike.length > 0 ? `Cannot be told from ${alike.join(", ")}` : "Differs from every other"}
        >
          {variant.letter} · {variant.name} {isUnbeaten && "★"}
        </RowTitle>
      ),
    },
    { title: "Pass rate", right: true, cell: (standing) => <PassRate {...standing} /> },
    {
      title: `Against ${first?.letter}`,
      right: true,
      cell: ({ difference }) =>
        difference && (
          <Noted note={`${signed(difference.low)} to ${signed(difference.high)}`}>{signed(difference.value)}</Noted>
        ),
    },
    ...[...metrics].map(metricColumn),
    {
      title: "Target cost",
      right: true,
      cell: (standing) => (standing.cost === null ? "Unknown" : cost(standing.cost)),
    },
    {
      title: "Tokens",
      right: true,
      cell: ({ variant }) => {
        const usage = variant.run.summary?.targetUsage;
        const tokens = usage ? usage.inputTokens + usage.outputTokens : 0;
        return tokens > 0 ? count(tokens) : "–";
      },
    },
    { title: "p95", right: true, cell: ({ variant }) => duration(variant.run.summary?.latency?.p95) },
    {
      title: "Actions",
      untitled: true,
      cell: ({ variant }) => (
        <MoreMenu
          of={variant.name}
          actions={[
            variant.run.version
              ? { label: "Open its version", action: () => navigate(`/targets/${variant.run.targetId}/versions`) }
              : can("target:write") && { label: "Make a draft version", action: () => askToDraft(variant, navigate) },
            !!first &&
              variant !== first && {
                label: `Compare with ${first.letter}`,
                action: () => navigate(comparisonPath(first.run.id, variant.run.id)),
              },
            !!first &&
              variant !== first &&
              can("run:write") && {
                label: `Judge pairwise against ${first.letter}`,
                action: () => askToJudgePairwise({ baselineId: first.run.id, candidateId: variant.run.id }, navigate),
              },
          ]}
        />
      ),
    },
  ];
  return (
    <Section title="Variants" about={`${ABOUT} ${aboutJudging(standings)}`}>
      <DataTable rows={standings} keyOf={({ variant }) => variant.id} columns={columns} />
    </Section>
  );
}

function aboutJudging(standings: Standing[]): string {
  const usages = standings.flatMap(({ variant }) => variant.run.summary?.judgeUsage ?? []);
  const calls = usages.reduce((total, usage) => total + usage.calls, 0);
  const spent = usages.reduce((total, usage) => total + (usage.cost ?? 0), 0);
  const price = usages.every((usage) => usage.cost !== null) ? ` and cost ${cost(spent)}` : "";
  return calls > 0 ? `Judging took ${count(calls, "call")}${price}, which the table leaves out.` : "";
}

function metricColumn(title: string): Column<Standing> {
  function cell({ variant, undecided }: Standing): ReactNode {
    const metric = variant.run.summary?.metrics.find((each) => metricName(each) === title);
    return <Noted note={undecided > 0 && `of ${count(metric?.scored ?? 0)}`}>{score(metric?.mean)}</Noted>;
  }
  return { title, right: true, cell };
}

function PassRate({ passRate: { value, low, high }, undecided, variant }: Standing): ReactNode {
  if (undecided === variant.run.counts.total) return "No verdict";
  const note = `${percent(low)} to ${percent(high)}${undecided > 0 ? `, ${count(undecided)} undecided` : ""}`;
  return <Noted note={note}>{percent(value)}</Noted>;
}

function Noted({ note, children }: { note: string | false; children: ReactNode }): ReactNode {
  return (
    <>
      {children}
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </>
  );
}
