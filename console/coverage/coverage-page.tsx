import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { usePolling } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { ProjectFilter } from "../forms/pickers.tsx";
import type { CoverageQuery, WarnedFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { RecentRuns } from "../runs/run-list.tsx";
import { SuiteTable, suiteStatus } from "../suites/suite-table.tsx";
import { UnseenDeploys } from "../targets/unseen-deploys.tsx";
import { ActionButton, notify } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { Figures, tally } from "../ui/figures.tsx";
import { count, words } from "../ui/format.ts";
import { LinkButton, RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page, Section } from "../ui/page.tsx";
import { colorOf, Status } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";
import { Warnings } from "../ui/warnings.tsx";
import { describeEvidence, EvidenceBar, shownStatus } from "./evidence.tsx";
import { FirstSteps } from "./first-steps.tsx";

const Coverage = graphql(`
  query Coverage($projectId: ID) {
    coverage(projectId: $projectId) {
      targets { status cases { ...Evidence } warnings { ...Warned } target { id name kind risk isolation project { name } } }
      suites { ...SuiteRow evidence { warnings { ...Warned } } }
    }
    runs(first: 1) { nodes { id } }
  }
`);
const RerunStale = graphql(`
  mutation RerunStale($projectId: ID) { rerunStale(projectId: $projectId, includeFailing: true) { id } }
`);

type Suite = CoverageQuery["coverage"]["suites"][number];

const MOST_URGENT_FIRST = ["FAILING", "ERRORED", "STALE", "NEVER_RUN", "NO_CASES", "PASSING"];

export function CoveragePage(): ReactNode {
  const projectId = useSearch().get("project");
  const query = useData(Coverage, { projectId });
  usePolling();

  async function rerun() {
    const { rerunStale: runs } = await mutate(RerunStale, { projectId });
    notify(runs.length > 0 ? `Started ${count(runs.length, "run")}.` : "Nothing needs to be run again.");
  }

  if (query.data?.runs.nodes.length === 0) return <FirstSteps />;
  return (
    <Page
      title="Coverage"
      about="Whether each live version has current, passing tests."
      actions={
        <>
          <ProjectFilter />
          {can("run:write") && <ActionButton action={rerun}>Rerun what needs attention</ActionButton>}
        </>
      }
    >
      <Loaded from={query}>
        {({ coverage }) =>
          coverage.targets.length + coverage.suites.length === 0 ? (
            <NothingCovered />
          ) : (
            <>
              <Totals {...coverage} />
              <Targets {...coverage} />
              <Suites suites={coverage.suites} />
            </>
          )
        }
      </Loaded>
      <RecentRuns projectId={projectId} />
    </Page>
  );
}

/** A suite file's runs leave nothing to cover, and a row of zeros above one that failed would read as all being well. */
function NothingCovered(): ReactNode {
  return (
    <Empty
      title="No targets or suites here"
      hint="A suite file's runs are listed below, but not counted. To have its suite counted here, run it with proofrun eval --publish."
    >
      {can("target:write") && <LinkButton to="/targets/new">New target</LinkButton>}
    </Empty>
  );
}

/** Targets and suites together, so that nothing further down the page can fail under a row of zeros. */
function Totals({ targets, suites }: CoverageQuery["coverage"]): ReactNode {
  const figures = MOST_URGENT_FIRST.map((status) => {
    const ofTargets = targets.filter((target) => shownStatus(target) === status).length;
    const ofSuites = suites.filter((suite) => suiteStatus(suite) === status).length;
    const parts = [ofTargets > 0 && count(ofTargets, "target"), ofSuites > 0 && count(ofSuites, "suite")];
    return { ...tally(words(status), ofTargets + ofSuites, colorOf(status)), note: parts.filter(Boolean).join(", ") };
  });
  return <Figures figures={figures} />;
}

function Targets({ targets }: CoverageQuery["coverage"]): ReactNode {
  return (
    <Section title="Targets" about="By their own test cases. What needs attention comes first.">
      <DataTable
        rows={byUrgency(targets, shownStatus)}
        keyOf={({ target }) => target.id}
        empty={<Empty title="No targets here" />}
        columns={[
          { title: "Status", cell: (target) => <Status status={shownStatus(target)} /> },
          {
            title: "Target",
            fill: true,
            cell: ({ target, cases }) => (
              <RowTitle to={`/targets/${target.id}`} detail={describeEvidence(cases)}>
                {target.name}
              </RowTitle>
            ),
          },
          { title: "Kind", from: "md", cell: ({ target }) => words(target.kind) },
          { title: "Project", from: "md", cell: ({ target }) => target.project.name },
          { title: "Risk", from: "sm", cell: ({ target }) => words(target.risk) },
          { title: "Cases", from: "sm", cell: ({ cases }) => <EvidenceBar cases={cases} /> },
        ]}
      />
      <Warnings warnings={targets.flatMap(({ target, warnings }) => about(target.name, warnings))} />
      <UnseenDeploys isolation={targets.find(({ target }) => target.isolation === "COOPERATIVE")?.target.isolation} />
    </Section>
  );
}

function Suites({ suites }: { suites: Suite[] }): ReactNode {
  if (suites.length === 0) return null;
  return (
    <Section title="Suites" about="By their newest run of the live version.">
      <SuiteTable suites={byUrgency(suites, suiteStatus)} />
      <Warnings warnings={suites.flatMap(({ name, evidence }) => about(name, evidence.warnings))} />
    </Section>
  );
}

function byUrgency<Row>(rows: Row[], statusOf: (row: Row) => string): Row[] {
  return rows.toSorted((a, b) => MOST_URGENT_FIRST.indexOf(statusOf(a)) - MOST_URGENT_FIRST.indexOf(statusOf(b)));
}

function about(name: string, warnings: WarnedFragment[]): WarnedFragment[] {
  return warnings.map((warning) => ({ ...warning, message: `"${name}": ${warning.message}` }));
}
