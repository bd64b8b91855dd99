import { Alert, Button, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import type { ComparedFragment, ComparisonQuery, ComparisonVerdict } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { askToJudgePairwise } from "../pairwise/start.tsx";
import { ResultDrawer } from "../results/result-drawer.tsx";
import { metricName } from "../results/score-chips.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { type Figure, Figures } from "../ui/figures.tsx";
import { count, interval, percent, score, signed, versionName } from "../ui/format.ts";
import { LinkButton, TextLink } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page, Section } from "../ui/page.tsx";
import { colorOf, Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { useSearch } from "../ui/use-search.ts";
import { ChangedCases } from "./changed-cases.tsx";
import { comparisonPath } from "./path.ts";

graphql(`fragment Compared on Run { id name trigger revision createdAt version { number label } }`);
const Comparison = graphql(`
  query Comparison($baselineId: ID!, $candidateId: ID!) {
    compareRuns(baselineId: $baselineId, candidateId: $candidateId) {
      verdict pValue pairedCount brokenCount fixedCount unclearCount leftOutCount baselinePassRate candidatePassRate
      passRateChange { value low high }
      baseline { ...Compared }
      candidate { ...Compared }
      warnings { message }
      metrics { metric label step baselineMean candidateMean pairedCount erroredCount change { value low high } }
    }
  }
`);

type Compared = ComparisonQuery["compareRuns"];

const MEANINGS: Record<ComparisonVerdict, string> = {
  REGRESSED: "The candidate is worse, by more than chance would explain.",
  IMPROVED: "The candidate is better, by more than chance would explain.",
  NO_CLEAR_CHANGE: "Over this many cases, chance could explain the change in pass rate.",
  INCONCLUSIVE: "Errors could be causing or hiding a regression, or no case has a verdict in both runs.",
};

export function ComparisonPage(): ReactNode {
  const search = useSearch();
  const [baselineId, candidateId] = [search.get("baseline"), search.get("candidate")];
  if (baselineId && candidateId)
    return <TwoRuns key={baselineId + candidateId} baselineId={baselineId} candidateId={candidateId} />;
  return (
    <Empty title="Choose two runs to compare">
      <LinkButton to="/runs">Go to runs</LinkButton>
    </Empty>
  );
}

function TwoRuns(ids: { baselineId: string; candidateId: string }): ReactNode {
  const navigate = useNavigate();
  return (
    <Loaded from={useData(Comparison, ids)}>
      {({ compareRuns: compared }) => (
        <Page
          title="Comparison"
          parent={{ to: `/runs/${ids.candidateId}`, label: compared.candidate.name }}
          badges={<Status status={compared.verdict} />}
          about={`${tallyOf(compared)}. ${MEANINGS[compared.verdict]}`}
          actions={
            <>
              {can("run:write") && (
                <Button variant="default" onClick={() => askToJudgePairwise(ids, navigate)}>
                  Judge pairwise
                </Button>
              )}
              <LinkButton variant="default" to={comparisonPath(ids.candidateId, ids.baselineId)}>
                Swap sides
              </LinkButton>
            </>
          }
        >
          {compared.warnings.map(({ message }) => (
            <Alert key={message} color="yellow" py="xs">
              {message}
            </Alert>
          ))}
          <Figures figures={figuresOf(compared)} />
          <Stack gap="xl">
            <ChangedCases ids={ids} counts={compared} />
            <MetricChanges {...compared} />
          </Stack>
          <ResultDrawer />
        </Page>
      )}
    </Loaded>
  );
}

function tallyOf({ brokenCount, fixedCount, unclearCount }: Compared): string {
  const unclear = unclearCount > 0 ? `, ${count(unclearCount)} with no verdict` : "";
  return `${count(brokenCount, "case")} broken, ${count(fixedCount)} fixed${unclear}`;
}

function figuresOf({ passRateChange: change, pValue, verdict, ...compared }: Compared): Figure[] {
  const origin = (run: ComparedFragment) => (
    <>
      <TextLink to={`/runs/${run.id}`}>{run.version ? versionName(run.version) : (run.revision ?? run.name)}</TextLink>,{" "}
      {run.trigger === "RESCORE" && "scored again "}
      <Time at={run.createdAt} />
    </>
  );
  return [
    { label: "Baseline", value: percent(compared.baselinePassRate), note: origin(compared.baseline) },
    { label: "Candidate", value: percent(compared.candidatePassRate), note: origin(compared.candidate) },
    {
      label: "Change in pass rate",
      value: change ? `${signed(change.value)} points` : "–",
      color: verdict === "NO_CLEAR_CHANGE" ? undefined : colorOf(verdict),
      note: change && interval(change, signed),
    },
    {
      label: "p-value",
      value: pValue < 0.001 ? "< 0.001" : pValue.toFixed(3),
      note: `Over ${count(compared.pairedCount, "paired case")}`,
    },
  ];
}

function MetricChanges({ metrics }: Compared): ReactNode {
  if (metrics.length === 0) return null;
  return (
    <Section title="Metrics" about="Mean scores over the cases that both runs scored.">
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
          {
            title: "Cases",
            from: "sm",
            right: true,
            cell: ({ pairedCount, erroredCount }) =>
              count(pairedCount) + (erroredCount > 0 ? `, ${count(erroredCount)} errored` : ""),
          },
          { title: "Baseline", right: true, cell: ({ baselineMean }) => score(baselineMean) },
          { title: "Candidate", right: true, cell: ({ candidateMean }) => score(candidateMean) },
          { title: "Change", right: true, cell: ({ change }) => change && signed(change.value, 2) },
          {
            title: "95% interval",
            from: "sm",
            right: true,
            cell: ({ change }) => change && `${signed(change.low, 2)} to ${signed(change.high, 2)}`,
          },
        ]}
      />
    </Section>
  );
}
