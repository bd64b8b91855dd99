import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { usePolling } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { ProjectFilter } from "../forms/pickers.tsx";
import type { CoverageQuery, CoverageStatus, WarnedFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { RecentRuns } from "../runs/run-list.tsx";
import { SuiteTable } from "../suites/suite-table.tsx";
import { UnseenDeploys } from "../targets/unseen-deploys.tsx";
import { ActionButton, notify } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { Figures, tally } from "../ui/figures.tsx";
import { count, words } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Status } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";
import { Warnings } from "../ui/warnings.tsx";
import { describeEvidence, EvidenceBar } from "./evidence.tsx";
import { FirstSteps } from "./first-steps.tsx";

const Coverage = graphql(`
  query Coverage($projectId: ID) {
    coverage(projectId: $projectId) {
      summary { passing failing stale neverRun noCases }
      targets { status cases { ...Evidence } warnings { ...Warned } target { id name kind risk isolation project { name } } }
    }
    suites(status: ACTIVE) { nodes { ...SuiteRow target { projectId } evidence { warnings { ...Warned } } } }
    runs(first: 1) { nodes { id } }
  }
`);
const RerunStale = graphql(`
  mutation RerunStale($projectId: ID) { rerunStale(projectId: $projectId, includeFailing: true) { id } }
`);

type Suite = CoverageQuery["suites"]["nodes"][number];

const MOST_URGENT_FIRST: CoverageStatus[] = ["FAILING", "STALE", "NEVER_RUN", "NO_CASES", "PASSING"];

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
      about="Whether each target's live version has current, passing tests."
      actions={
        <>
          <ProjectFilter />
          <ActionButton action={rerun}>Rerun what needs attention</ActionButton>
        </>
      }
    >
      <Loaded from={query}>
        {({ coverage, suites }) => (
          <>
            <Targets {...coverage} />
            <Suites suites={suites.nodes.filter(({ target }) => !projectId || target?.projectId === projectId)} />
          </>
        )}
      </Loaded>
      <RecentRuns />
    </Page>
  );
}

function Targets({ summary, targets }: CoverageQuery["coverage"]): ReactNode {
  const rank = ({ status }: { status: CoverageStatus }) => MOST_URGENT_FIRST.indexOf(status);
  return (
    <>
      <Figures
        figures={[
          tally("Failing", summary.failing, "red"),
          tally("Stale", summary.stale, "yellow"),
          tally("Never run", summary.neverRun),
          tally("No cases", summary.noCases),
          tally("Passing", summary.passing, "green"),
        ]}
      />
      <Section title="Targets" about="By their own test cases. What needs attention comes first.">
        <DataTable
          rows={targets.toSorted((a, b) => rank(a) - rank(b))}
          keyOf={({ target }) => target.id}
          empty={<Empty title="No targets here" />}
          columns={[
            { title: "Status", cell: ({ status }) => <Status status={status} /> },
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
    </>
  );
}

function Suites({ suites }: { suites: Suite[] }): ReactNode {
  if (suites.length === 0) return null;
  const isFine = ({ evidence }: Suite) => Number(evidence.standing === "PASSING");
  return (
    <Section title="Suites" about="By their newest run of the live version.">
      <SuiteTable suites={suites.toSorted((a, b) => isFine(a) - isFine(b))} />
      <Warnings warnings={suites.flatMap(({ name, evidence }) => about(name, evidence.warnings))} />
    </Section>
  );
}

function about(name: string, warnings: WarnedFragment[]): WarnedFragment[] {
  return warnings.map((warning) => ({ ...warning, message: `"${name}": ${warning.message}` }));
}
