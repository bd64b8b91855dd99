import type { ReactNode } from "react";
import { Outlet } from "react-router";
import { useFollowSuite } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { CasesPanel } from "../cases/cases-panel.tsx";
import { useCaseFilter } from "../cases/live-state.tsx";
import { graphql } from "../generated/index.ts";
import { Reviews } from "../reviews/reviews.tsx";
import { RunList } from "../runs/run-list.tsx";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page, PageTabs } from "../ui/page.tsx";
import { usePage } from "../ui/paging.tsx";
import { usePathId } from "../ui/use-search.ts";
import { SuiteActions } from "./suite-actions.tsx";
import { RUBRIC_TYPES, SuiteStatus } from "./suite-table.tsx";

const Suite = graphql(`query Suite($id: ID!) { suite(id: $id) { ...SuiteRow rubricType } }`);
const SuiteCases = graphql(`
  query SuiteCases(
    $id: ID!, $text: String, $tag: String, $state: LiveState, $first: Int, $after: String, $last: Int, $before: String
  ) {
    suite(id: $id) {
      target { tools { name } }
      liveCounts { ...Tally }
      findCases(text: $text, tag: $tag, state: $state, first: $first, after: $after, last: $last, before: $before) {
        ...CaseList
      }
    }
  }
`);

const TABS = { "": "Overview", cases: "Cases", runs: "Runs", reviews: "Reviews", policy: "Policy" };

export function SuitePage(): ReactNode {
  const id = usePathId();
  useFollowSuite(id);
  return (
    <Loaded from={useData(Suite, { id })}>
      {({ suite }) => (
        <Page
          title={suite.name}
          parent={{ to: "/suites", label: "Suites" }}
          badges={<SuiteStatus {...suite} />}
          actions={<SuiteActions {...suite} />}
          about={
            <>
              {suite.description && `${suite.description}\n`}
              {suite.target ? (
                <>
                  Tests <TextLink to={`/targets/${suite.target.id}`}>{suite.target.name}</TextLink>
                </>
              ) : (
                "No target yet"
              )}
              {` · ${RUBRIC_TYPES[suite.rubricType]} rubric`}
            </>
          }
        >
          <PageTabs base={`/suites/${id}`} tabs={TABS}>
            <Outlet />
          </PageTabs>
        </Page>
      )}
    </Loaded>
  );
}

export function SuiteCasesTab(): ReactNode {
  const id = usePathId();
  const query = useData(SuiteCases, { id, ...useCaseFilter(), ...usePage() });
  return (
    <Loaded from={query}>
      {({ suite }) => (
        <CasesPanel
          owner={{ suiteId: id }}
          counts={suite.liveCounts}
          cases={suite.findCases}
          tools={suite.target?.tools ?? []}
        />
      )}
    </Loaded>
  );
}

export function SuiteRunsTab(): ReactNode {
  return <RunList suiteId={usePathId()} />;
}

export function SuiteReviewsTab(): ReactNode {
  return <Reviews suiteId={usePathId()} />;
}
