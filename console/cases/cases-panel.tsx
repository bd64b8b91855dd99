import { Button, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { ExportCases } from "../files/export-menu.tsx";
import { ImportDrawer } from "../files/import-drawer.tsx";
import type { CaseListFragment, TallyFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ScoreChips } from "../results/score-chips.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { Figures, tally } from "../ui/figures.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { count } from "../ui/format.ts";
import { LinkButton } from "../ui/links.tsx";
import { Empty } from "../ui/loaded.tsx";
import { Pager } from "../ui/paging.tsx";
import { useSearch } from "../ui/use-search.ts";
import { CaseActions, CaseTitle, LatestResult } from "./case-cells.tsx";
import { CaseEditor } from "./case-editor.tsx";
import { ExpandedCase } from "./expanded-case.tsx";
import type { Owner } from "./owner.ts";

graphql(`fragment Tally on TestCounts { passing failing running neverRun }`);
graphql(`
  fragment CaseList on TestCaseConnection {
    totalCount
    pageInfo { ...Paging }
    nodes { id name input turns { input } user { goal } enabled mustPass tags warnings { message } latestCaseRun { status staleReason scores { ...ScoreChip } } }
  }
`);

interface Props {
  owner: Owner;
  counts: TallyFragment;
  cases: CaseListFragment;
  tools: { name: string }[];
  /** Beside the panel's own actions. */
  children?: ReactNode;
}

/** A target's or a suite's test cases. The URL's `case` is the one that is expanded. */
export function CasesPanel({ owner, counts, cases, tools, children }: Props): ReactNode {
  const search = useSearch();
  const isFiltered = search.get("search") || search.get("tag");
  return (
    <Stack>
      <Figures
        figures={[
          tally("Passing", counts.passing, "green"),
          tally("Failing", counts.failing, "red"),
          tally("Running", counts.running, "blue"),
          tally("Never run", counts.neverRun),
        ]}
      />
      <Group gap="xs" justify="space-between">
        <Group gap="xs">
          <TextFilter param="search" label="Search cases" />
          <TextFilter param="tag" label="Tag" width={120} />
        </Group>
        <Group gap={8}>
          <LinkButton variant="default" to={search.link({ import: "file" })}>
            Import
          </LinkButton>
          <ExportCases owner={owner} />
          <Button variant="default" onClick={() => search.set({ edit: "new" })}>
            Add Test Case
          </Button>
          {children}
        </Group>
      </Group>
      <div>
        <DataTable
          rows={cases.nodes}
          below={({ id }) => id === search.get("case") && <ExpandedCase id={id} />}
          empty={
            isFiltered ? (
              <Empty title="No case matches" />
            ) : (
              <Empty
                title="No test cases yet"
                hint="Add one, or import a file. Cover the job, an edge case, and a request that should be refused."
              />
            )
          }
          columns={[
            { title: "Test case", fill: true, cell: (row) => <CaseTitle {...row} /> },
            {
              title: "Scores",
              from: "md",
              cell: ({ latestCaseRun }) => <ScoreChips scores={latestCaseRun?.scores ?? []} />,
            },
            { title: "Latest result", cell: (row) => <LatestResult {...row} /> },
            { title: "Actions", untitled: true, cell: (row) => <CaseActions {...row} /> },
          ]}
        />
        <Pager page={cases.pageInfo} total={count(cases.totalCount, "case")} />
      </div>
      <CaseEditor owner={owner} tools={tools.map(({ name }) => name)} />
      <ImportDrawer owner={owner} />
    </Stack>
  );
}
