import { Button, Group, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { can } from "../api/viewer.ts";
import { DraftDrawer } from "../files/draft-drawer.tsx";
import { ExportCases } from "../files/export-menu.tsx";
import { ImportDrawer } from "../files/import-drawer.tsx";
import type { CaseListFragment, TallyFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ScoreChips } from "../results/score-chips.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { ChoiceFilter, TextFilter } from "../ui/filters.tsx";
import { count } from "../ui/format.ts";
import { LinkButton } from "../ui/links.tsx";
import { Empty } from "../ui/loaded.tsx";
import { PAGE_SIZE, Pager } from "../ui/paging.tsx";
import { useSearch } from "../ui/use-search.ts";
import { CancelRuns } from "./cancel-runs.tsx";
import { CaseActions, CaseTitle } from "./case-cells.tsx";
import { CaseEditor } from "./case-editor.tsx";
import { ExpandedCase } from "./expanded-case.tsx";
import { LiveFigures, LiveStatus, STATES, useCaseFilter } from "./live-state.tsx";
import type { Owner } from "./owner.ts";

graphql(`
  fragment CaseList on TestCaseConnection {
    totalCount
    pageInfo { ...Paging }
    nodes {
      id name input turns { input } user { goal } enabled mustPass tags warnings { message }
      liveResult { state caseRun { status scores { ...ScoreChip } run { id } } }
      latestCaseRun { status staleReason run { id version { number } } }
    }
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
  const isFiltered = Object.values(useCaseFilter()).some(Boolean);
  return (
    <Stack>
      <LiveFigures {...counts} />
      <Group gap="xs" justify="space-between">
        <Group gap="xs">
          <TextFilter param="search" label="Search cases" />
          <TextFilter param="tag" label="Tag" width={120} />
          <ChoiceFilter param="state" label="Status" all="Any status" options={STATES} />
        </Group>
        <Group gap={8}>
          {can("run:write") && <CancelRuns owner={owner} />}
          {can("test_case:write") && (
            <LinkButton variant="default" to={search.link({ import: "file" })}>
              Import
            </LinkButton>
          )}
          {can("test_case:write") && can("run:write") && (
            <LinkButton variant="default" to={search.link({ draft: "cases" })}>
              Draft
            </LinkButton>
          )}
          <ExportCases owner={owner} />
          {can("test_case:write") && (
            <Button variant="default" onClick={() => search.set({ edit: "new" })}>
              Add Test Case
            </Button>
          )}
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
              cell: ({ liveResult }) => <ScoreChips scores={liveResult.caseRun?.scores ?? []} />,
            },
            { title: "Live version", cell: (row) => <LiveStatus {...row} /> },
            { title: "Actions", untitled: true, cell: (row) => <CaseActions {...row} /> },
          ]}
        />
        <Pager page={cases.pageInfo} total={count(cases.totalCount, "case")} />
      </div>
      <CaseEditor
        owner={owner}
        showsNewCases={!isFiltered && cases.totalCount < PAGE_SIZE}
        tools={tools.map(({ name }) => name)}
      />
      {can("test_case:write") && <ImportDrawer owner={owner} />}
      {can("test_case:write") && can("run:write") && <DraftDrawer owner={owner} />}
    </Stack>
  );
}
