import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { shownStatus } from "../coverage/evidence.tsx";
import { enumOptions } from "../forms/fields.tsx";
import { ProjectFilter } from "../forms/pickers.tsx";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { ChoiceFilter } from "../ui/filters.tsx";
import { versionName, words } from "../ui/format.ts";
import { LinkButton, RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";
import { KINDS } from "./values.ts";

const Targets = graphql(`
  query Targets($projectId: ID, $kind: TargetKind, $first: Int, $after: String, $last: Int, $before: String) {
    targets(projectId: $projectId, kind: $kind, first: $first, after: $after, last: $last, before: $before) {
      nodes { id name description kind risk project { name } liveVersion { number label } coverage { status cases { failed } } }
      pageInfo { ...Paging }
    }
  }
`);

export function TargetsPage(): ReactNode {
  const search = useSearch();
  const kind = KINDS.find((each) => each === search.get("kind"));
  const query = useData(Targets, { projectId: search.get("project"), kind, ...usePage() });
  return (
    <Page
      title="Targets"
      about="The agents, teams and workflows that you test."
      actions={
        <>
          <ProjectFilter />
          <ChoiceFilter param="kind" label="Kind" all="All kinds" options={enumOptions(KINDS)} />
          {can("target:write") && <LinkButton to="/targets/new">New target</LinkButton>}
        </>
      }
    >
      <Loaded from={query}>
        {({ targets }) => (
          <div>
            <DataTable
              rows={targets.nodes}
              empty={
                <Empty
                  title="No targets here"
                  hint="Describe an agent on a model, or point Proofrun at your own behind a URL."
                />
              }
              columns={[
                {
                  title: "Name",
                  fill: true,
                  cell: ({ id, name, description }) => (
                    <RowTitle to={`/targets/${id}`} detail={description}>
                      {name}
                    </RowTitle>
                  ),
                },
                { title: "Kind", cell: ({ kind }) => words(kind) },
                { title: "Project", from: "md", cell: ({ project }) => project.name },
                { title: "Live version", from: "md", cell: ({ liveVersion }) => versionName(liveVersion) },
                { title: "Risk", from: "sm", cell: ({ risk }) => words(risk) },
                { title: "Coverage", cell: ({ coverage }) => <Status status={shownStatus(coverage)} /> },
              ]}
            />
            <Pager page={targets.pageInfo} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
