import { Checkbox, Group, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useData } from "../api/use-data.ts";
import { comparisonPath } from "../comparison/path.ts";
import { enumOptions } from "../forms/fields.tsx";
import type { RunRowFragment as Run, RunStatus } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { ChoiceFilter } from "../ui/filters.tsx";
import { count, versionName, words } from "../ui/format.ts";
import { LinkButton, RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { useSearch } from "../ui/use-search.ts";
import { RunBar } from "./run-bar.tsx";

graphql(`
  fragment RunRow on Run {
    id name status trigger author labels revision isNarrowed isVariant createdAt
    counts { ...Counts }
    target { id name }
    version { number label }
  }
`);
const Runs = graphql(`
  query Runs(
    $targetId: ID, $suiteId: ID, $projectId: ID, $statuses: [RunStatus!]
    $first: Int, $after: String, $last: Int, $before: String
  ) {
    runs(
      targetId: $targetId, suiteId: $suiteId, projectId: $projectId, statuses: $statuses
      first: $first, after: $after, last: $last, before: $before
    ) {
      nodes { ...RunRow }
      pageInfo { ...Paging }
    }
  }
`);

const STATUSES: RunStatus[] = ["RUNNING", "PASSED", "FAILED", "ERRORED", "CANCELLED"];
const NO_RUNS = <Empty title="No runs here" hint="Start one from a target's Tests tab or from a suite." />;

const COLUMNS: Column<Run>[] = [
  { title: "Status", cell: ({ status }) => <Status status={status} /> },
  {
    title: "Run",
    fill: true,
    cell: (run) => (
      <>
        <RowTitle to={`/runs/${run.id}`} detail={describeSubject(run)}>
          {run.name}
        </RowTitle>
        <Text size="xs" c="dimmed" hiddenFrom="sm" style={{ whiteSpace: "normal" }}>
          {passedOf(run)} · {words(run.trigger)} · <Time at={run.createdAt} />
        </Text>
      </>
    ),
  },
  { title: "Outcomes", untitled: true, from: "md", cell: ({ counts }) => <RunBar counts={counts} width={120} /> },
  { title: "Passed", from: "sm", right: true, cell: passedOf },
  { title: "Trigger", from: "md", cell: ({ trigger }) => words(trigger) },
  { title: "Started", from: "sm", right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
];

function passedOf({ counts }: Run): string {
  return `${count(counts.passed)} / ${count(counts.total)}`;
}

/** What a run tested, in a line. */
export function describeSubject(run: Run): string {
  const { name, target, version, revision, labels, trigger, isNarrowed, isVariant } = run;
  const pairs = Object.entries(labels ?? {}).map(([label, value]) => `${label}: ${value}`);
  return [
    target?.name !== name && target?.name,
    version && versionName(version),
    // As Git shortens a commit, which leaves room for a mark of uncommitted changes after it.
    revision?.replace(/^([\da-f]{8})[\da-f]{32}\b/, "$1"),
    isVariant && "in an experiment",
    trigger === "RESCORE" && "scored again",
    isNarrowed && "not all cases",
    ...pairs,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function RunList(scope: { targetId?: string; suiteId?: string }): ReactNode {
  const status = useSearch().get("status");
  const query = useData(Runs, { ...scope, ...usePage(), statuses: STATUSES.find((each) => each === status) });
  const [picked, setPicked] = useState<Run[]>([]);
  const [baseline, candidate] = picked.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt));

  const pick = (run: Run) => {
    const others = picked.filter(({ id }) => id !== run.id);
    const isPicked = others.length < picked.length;
    const toggle = () => setPicked(isPicked ? others : [...others.slice(-1), run]);
    return <Checkbox size="xs" aria-label={`Compare ${run.name}`} checked={isPicked} onChange={toggle} />;
  };

  return (
    <Stack gap="xs">
      <Group justify="space-between" gap="xs">
        <ChoiceFilter param="status" label="Status" all="Any status" options={enumOptions(STATUSES)} />
        {baseline && candidate ? (
          <LinkButton to={comparisonPath(baseline.id, candidate.id)}>Compare</LinkButton>
        ) : (
          <Text c="dimmed">Tick two runs to compare them.</Text>
        )}
      </Group>
      <Loaded from={query}>
        {({ runs }) => (
          <div>
            <DataTable
              rows={runs.nodes}
              empty={NO_RUNS}
              columns={[{ title: "Compare", untitled: true, cell: pick }, ...COLUMNS]}
            />
            <Pager page={runs.pageInfo} />
          </div>
        )}
      </Loaded>
    </Stack>
  );
}

export function RecentRuns({ suiteId, projectId }: { suiteId?: string; projectId?: string | null }): ReactNode {
  const query = useData(Runs, { suiteId, projectId, first: 5 });
  const all = (
    <LinkButton variant="subtle" to={suiteId ? `/suites/${suiteId}/runs` : "/runs"}>
      All runs
    </LinkButton>
  );
  return (
    <Section title="Recent runs" actions={all}>
      <Loaded from={query}>{({ runs }) => <DataTable rows={runs.nodes} empty={NO_RUNS} columns={COLUMNS} />}</Loaded>
    </Section>
  );
}
