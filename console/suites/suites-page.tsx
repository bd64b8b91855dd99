import type { ReactNode } from "react";
import { usePolling } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { graphql } from "../generated/index.ts";
import { ChoiceFilter, TextFilter } from "../ui/filters.tsx";
import { LinkButton } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { useSearch } from "../ui/use-search.ts";
import { SuiteTable } from "./suite-table.tsx";

const Suites = graphql(`
  query Suites($status: SuiteStatus, $search: String, $first: Int, $after: String, $last: Int, $before: String) {
    suites(status: $status, search: $search, first: $first, after: $after, last: $last, before: $before) {
      nodes { ...SuiteRow }
      pageInfo { ...Paging }
    }
  }
`);

export function SuitesPage(): ReactNode {
  const search = useSearch();
  const status = search.get("status") === "ARCHIVED" ? "ARCHIVED" : "ACTIVE";
  const query = useData(Suites, { status, search: search.get("search"), ...usePage() });
  usePolling();
  return (
    <Page
      title="Suites"
      about="Sets of cases with a pass threshold, to run by hand, on a schedule or before a version goes live."
      actions={
        <>
          <TextFilter param="search" label="Search suites" width={180} />
          <ChoiceFilter
            param="status"
            label="Status"
            all="Active"
            options={[{ value: "ARCHIVED", label: "Archived" }]}
          />
          {can("eval_suite:write") && <LinkButton to="/suites/new">New suite</LinkButton>}
        </>
      }
    >
      <Loaded from={query}>
        {({ suites }) => (
          <div>
            <SuiteTable
              suites={suites.nodes}
              empty={<Empty title="No suites here" hint="Create one, then add or import its cases." />}
            />
            <Pager page={suites.pageInfo} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}
