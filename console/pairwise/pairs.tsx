import { Anchor, Group, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useData } from "../api/use-data.ts";
import type { JudgedPairsQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { CountFilter } from "../ui/filters.tsx";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";

const JudgedPairs = graphql(`
  query JudgedPairs($id: ID!, $outcome: PairOutcome, $first: Int, $after: String, $last: Int, $before: String) {
    pairwise(id: $id) {
      pairs(outcome: $outcome, first: $first, after: $after, last: $last, before: $before) {
        nodes {
          outcome
          baseline { id output }
          candidate { id name input output error { message } scores { reason verdicts { text verdict reason } } }
        }
        pageInfo { ...Paging }
      }
    }
  }
`);

const GROUPS = [
  { value: "losses", label: "Losses", outcome: "LOSS" },
  { value: "wins", label: "Wins", outcome: "WIN" },
  { value: "ties", label: "Ties", outcome: "TIE" },
  { value: "undecided", label: "No verdict", outcome: "UNDECIDED" },
] as const;

type Counts = Record<(typeof GROUPS)[number]["value"], number>;
type Pair = JudgedPairsQuery["pairwise"]["pairs"]["nodes"][number];

/** Both answers side by side, with the judge's reasons. Losses come first. */
export function Pairs({ id, counts }: { id: string; counts: Counts }): ReactNode {
  const asked = useSearch().get("show");
  const shown =
    GROUPS.find(({ value }) => value === asked) ?? GROUPS.find(({ value }) => counts[value] > 0) ?? GROUPS[0];
  const query = useData(JudgedPairs, { id, outcome: shown.outcome, ...usePage(20) });
  const choices = GROUPS.map(({ value, label }) => ({ value, label, amount: counts[value] }));
  return (
    <Section title="Pairs" actions={<CountFilter label="Outcome" choices={choices} value={shown.value} />}>
      <Loaded from={query}>
        {({ pairwise: { pairs } }) => (
          <Stack gap="xs">
            {pairs.nodes.length === 0 && <Empty title="No such pairs" />}
            {pairs.nodes.map((pair) => (
              <PairCard key={pair.candidate.id} {...pair} />
            ))}
            <Pager page={pairs.pageInfo} />
          </Stack>
        )}
      </Loaded>
    </Section>
  );
}

function PairCard({ outcome, baseline, candidate }: Pair): ReactNode {
  const [score] = candidate.scores;
  const reasons = score?.verdicts.map(({ text, verdict, reason }) => `${text}: ${verdict}. ${reason}`) ?? [];
  return (
    <Paper withBorder component="article" aria-label={candidate.name} style={{ overflow: "hidden" }}>
      <Group px="sm" py={8} wrap="nowrap" bg="var(--sunken)" style={{ borderBottom: "1px solid var(--line)" }}>
        <Stack gap={0} flex={1} miw={0}>
          <RowTitle detail={candidate.input}>{candidate.name}</RowTitle>
        </Stack>
        <Status status={outcome} />
      </Group>
      <SimpleGrid cols={{ base: 1, sm: 2 }} p="sm" spacing="xl" verticalSpacing="sm">
        {baseline ? <Answer label="Baseline" {...baseline} /> : <Text c="dimmed">The baseline was deleted.</Text>}
        <Answer label="Candidate" {...candidate} />
      </SimpleGrid>
      <Text px="sm" pb="sm" size="xs" c="dimmed" className="verbatim">
        {reasons.join("\n") || (candidate.error?.message ?? score?.reason)}
      </Text>
    </Paper>
  );
}

function Answer({ label, id, output }: { label: string; id: string; output: string | null }): ReactNode {
  return (
    <Stack gap={4} miw={0}>
      <Anchor component={Link} to={useSearch().link({ result: id })} preventScrollReset fw={500} fz="xs">
        {label}
      </Anchor>
      <Text className="verbatim" lineClamp={6}>
        {output}
      </Text>
    </Stack>
  );
}
