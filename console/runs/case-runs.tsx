import { Group, Stack, Text } from "@mantine/core";
import { memo, type ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import type { CaseRunStatus, CountsFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ScoreChips } from "../results/score-chips.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { ChoiceFilter, CountFilter, TextFilter } from "../ui/filters.tsx";
import { count, duration, words } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";

const CaseRuns = graphql(`
  query CaseRuns(
    $id: ID!, $statuses: [CaseRunStatus!], $text: String, $tag: String, $mustPass: Boolean
    $first: Int, $after: String, $last: Int, $before: String
  ) {
    run(id: $id) {
      caseRuns(
        statuses: $statuses, text: $text, tag: $tag, mustPass: $mustPass
        first: $first, after: $after, last: $last, before: $before
      ) {
        totalCount
        pageInfo { ...Paging }
        nodes { id name trial status output latencyMs error { message } scores { ...ScoreChip } }
      }
    }
  }
`);

const FILTERS: Record<keyof CountsFragment, CaseRunStatus[] | undefined> = {
  total: undefined,
  failed: ["FAILED"],
  errored: ["ERRORED"],
  passed: ["PASSED"],
  pending: ["QUEUED", "RUNNING"],
  cancelled: ["CANCELLED"],
};
const OUTCOMES = Object.keys(FILTERS) as (keyof CountsFragment)[];

/** A page of a run's results, so that a run of any size costs the browser the same. */
export function CaseRunList({ id, counts, trials }: { id: string; counts: CountsFragment; trials: number }): ReactNode {
  const search = useSearch();
  const shown = OUTCOMES.find((outcome) => outcome === search.get("show")) ?? "total";
  const choices = OUTCOMES.map((value) => ({
    value,
    label: value === "total" ? "All" : words(value),
    amount: counts[value],
  }));

  return (
    <Stack gap="xs">
      <Group gap="xs" justify="space-between">
        <CountFilter label="Outcome" choices={choices} value={shown} />
        <Group gap="xs">
          <ChoiceFilter
            param="must-pass"
            label="Cases"
            all="All cases"
            options={[{ value: "only", label: "Must-pass cases" }]}
          />
          <TextFilter param="search" label="Search results" />
          <TextFilter param="tag" label="Tag" width={120} />
        </Group>
      </Group>
      <Results id={id} shown={shown} trials={trials} />
    </Stack>
  );
}

// The counts change far more often than a page of results does.
const Results = memo(function Results({
  id,
  shown,
  trials,
}: {
  id: string;
  shown: keyof CountsFragment;
  trials: number;
}) {
  const search = useSearch();
  const filters = {
    statuses: FILTERS[shown],
    text: search.get("search"),
    tag: search.get("tag"),
    mustPass: search.get("must-pass") ? true : null,
  };
  const query = useData(CaseRuns, { id, ...filters, ...usePage() });
  return (
    <Loaded from={query}>
      {({ run: { caseRuns } }) => (
        <div>
          <DataTable
            rows={caseRuns.nodes}
            empty={<Empty title="No result matches" />}
            columns={[
              { title: "Status", cell: ({ status }) => <Status status={status} /> },
              {
                title: "Case and answer",
                fill: true,
                cell: ({ id, name, output, error }) => (
                  <RowTitle
                    to={search.link({ result: id })}
                    detail={
                      error ? (
                        <Text span inherit c="violet">
                          {error.message}
                        </Text>
                      ) : (
                        (output?.slice(0, 300) ?? "…")
                      )
                    }
                  >
                    {name}
                  </RowTitle>
                ),
              },
              trials > 1 && { title: "Trial", right: true, cell: ({ trial }) => trial },
              { title: "Scores", from: "md", cell: ({ scores }) => <ScoreChips scores={scores} /> },
              { title: "Latency", from: "sm", right: true, cell: ({ latencyMs }) => duration(latencyMs) },
            ]}
          />
          <Pager page={caseRuns.pageInfo} total={count(caseRuns.totalCount, "result")} />
        </div>
      )}
    </Loaded>
  );
});
