import { Anchor, Group, Paper, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useData } from "../api/use-data.ts";
import type { PairsFragment, SideFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ScoreChips } from "../results/score-chips.tsx";
import { CountFilter } from "../ui/filters.tsx";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";

graphql(`fragment Side on CaseRun { id status input output error { message } scores { ...ScoreChip reason } }`);
graphql(`
  fragment Pairs on ComparedCaseConnection {
    nodes { key name change baseline { ...Side } candidate { ...Side } }
    pageInfo { ...Paging }
  }
`);
const Changed = graphql(`
  query ChangedCases(
    $baselineId: ID!, $candidateId: ID!, $broken: Boolean!, $fixed: Boolean!, $unclear: Boolean!, $leftOut: Boolean!
    $first: Int, $after: String, $last: Int, $before: String
  ) {
    compareRuns(baselineId: $baselineId, candidateId: $candidateId) {
      brokenCases(first: $first, after: $after, last: $last, before: $before) @include(if: $broken) { ...Pairs }
      fixedCases(first: $first, after: $after, last: $last, before: $before) @include(if: $fixed) { ...Pairs }
      unclearCases(first: $first, after: $after, last: $last, before: $before) @include(if: $unclear) { ...Pairs }
      leftOutCases(first: $first, after: $after, last: $last, before: $before) @include(if: $leftOut) { ...Pairs }
    }
  }
`);

const GROUPS = ["broken", "fixed", "unclear", "leftOut"] as const;
const LABELS = { broken: "Broken", fixed: "Fixed", unclear: "No verdict", leftOut: "Left out" };

interface Props {
  ids: { baselineId: string; candidateId: string };
  counts: Record<`${(typeof GROUPS)[number]}Count`, number>;
}

/** The cases that differ between two runs, side by side. Broken ones come first. */
export function ChangedCases({ ids, counts }: Props): ReactNode {
  const asked = useSearch().get("show");
  const shown =
    GROUPS.find((group) => group === asked) ?? GROUPS.find((group) => counts[`${group}Count`] > 0) ?? "broken";
  const included = { broken: false, fixed: false, unclear: false, leftOut: false, [shown]: true };
  const query = useData(Changed, { ...ids, ...included, ...usePage(20) });
  const choices = GROUPS.map((value) => ({ value, label: LABELS[value], amount: counts[`${value}Count`] }));
  return (
    <Section title="Cases" actions={<CountFilter label="Change" choices={choices} value={shown} />}>
      <Loaded from={query}>
        {({ compareRuns }) =>
          Object.entries(compareRuns).map(([group, pairs]) => (
            <Stack key={group} gap="xs">
              {pairs.nodes.length === 0 && <Empty title="No such cases" />}
              {pairs.nodes.map(({ key, ...pair }) => (
                <Pair key={key} {...pair} />
              ))}
              <Pager page={pairs.pageInfo} />
            </Stack>
          ))
        }
      </Loaded>
    </Section>
  );
}

function Pair({ name, change, baseline, candidate }: Omit<PairsFragment["nodes"][number], "key">): ReactNode {
  return (
    <Paper withBorder component="article" aria-label={name} style={{ overflow: "hidden" }}>
      <Group px="sm" py={8} wrap="nowrap" bg="var(--sunken)" style={{ borderBottom: "1px solid var(--line)" }}>
        <Stack gap={0} flex={1} miw={0}>
          <RowTitle detail={(candidate[0] ?? baseline[0])?.input}>{name}</RowTitle>
        </Stack>
        <Status status={change} />
      </Group>
      <SimpleGrid cols={{ base: 1, sm: 2 }} p="sm" spacing="xl" verticalSpacing="sm">
        <Side label="Baseline" trials={baseline} shows={change === "BROKEN" ? "PASSED" : undefined} />
        <Side label="Candidate" trials={candidate} shows={change === "FIXED" ? "PASSED" : undefined} />
      </SimpleGrid>
    </Paper>
  );
}

/** Of several trials it shows the one that best explains the change. */
function Side({ label, trials, shows }: { label: string; trials: SideFragment[]; shows?: "PASSED" }): ReactNode {
  const search = useSearch();
  const passed = trials.filter(({ status }) => status === "PASSED");
  const trial = trials.find((each) => passed.includes(each) === (shows === "PASSED")) ?? trials[0];
  if (!trial) return <Text c="dimmed">Not in the {label.toLowerCase()}.</Text>;
  const why = trial.error?.message ?? trial.scores.find(({ passed }) => passed === false)?.reason;
  return (
    <Stack gap={4} miw={0}>
      <Group gap="xs" fz="xs">
        <Anchor component={Link} to={search.link({ result: trial.id })} preventScrollReset fw={500}>
          {label}
        </Anchor>
        <Status status={trial.status} />
        {trials.length > 1 && `${passed.length} of ${trials.length} trials passed`}
        <ScoreChips scores={trial.scores} wraps />
      </Group>
      <Text className="verbatim" lineClamp={6}>
        {trial.output}
      </Text>
      {why && (
        <Text size="xs" c="dimmed" className="verbatim" lineClamp={3}>
          {why}
        </Text>
      )}
    </Stack>
  );
}
