import { Alert, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useFollowRun } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import type { RunQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ResultDrawer } from "../results/result-drawer.tsx";
import { Stopped } from "../spend/stopped.tsx";
import { duration, words } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { usePathId } from "../ui/use-search.ts";
import { Warnings } from "../ui/warnings.tsx";
import { CaseRunList } from "./case-runs.tsx";
import { RunActions } from "./run-actions.tsx";
import { RunBar } from "./run-bar.tsx";
import { describeSubject } from "./run-list.tsx";
import { RunFigures } from "./summary.tsx";
import { VerdictNote } from "./verdict-note.tsx";
import { WAITING_BECAUSE } from "./waiting.ts";

const Run = graphql(`
  query Run($id: ID!) {
    run(id: $id) {
      ...RunRow trials maxCost stoppedBy passThreshold isolation waitingReason finishedAt
      awaitedAgents { name revision } suite { id name } sourceRun { id } summary { ...Summary } warnings { ...Warned }
    }
  }
`);

const TOOLS_UNDER: Record<RunQuery["run"]["isolation"], string> = {
  ENFORCED: "no tool ran",
  GUARDED: "guarded, so only allowed tools were passed to the agent",
  COOPERATIVE: "behind a URL or unguarded, so the target blocks its own tools",
};

export function RunPage(): ReactNode {
  const id = usePathId();
  useFollowRun(id);
  return (
    <Loaded from={useData(Run, { id })}>
      {({ run }) => (
        <Page
          title={run.name}
          parent={parentOf(run)}
          badges={<Status status={run.status} />}
          about={<Origin {...run} />}
          actions={<RunActions {...run} />}
        >
          {run.waitingReason && (
            <Alert color="yellow">
              {WAITING_BECAUSE[run.waitingReason]}
              {run.awaitedAgents.map(({ name, revision }) =>
                revision
                  ? ` The code of ${name} must be at revision ${revision}.`
                  : ` ${name} was published with no revision, so its runner must have none.`,
              )}
            </Alert>
          )}
          <VerdictNote {...run} />
          <Stopped {...run} />
          <Warnings warnings={run.warnings} />
          <Stack gap="xs">
            {run.status === "RUNNING" && <RunBar counts={run.counts} />}
            <RunFigures {...run} />
          </Stack>
          <CaseRunList {...run} />
          <ResultDrawer />
        </Page>
      )}
    </Loaded>
  );
}

function parentOf({ suite, target }: RunQuery["run"]): { to: string; label: string } {
  if (suite) return { to: `/suites/${suite.id}`, label: suite.name };
  return target ? { to: `/targets/${target.id}`, label: target.name } : { to: "/runs", label: "Runs" };
}

function Origin(run: RunQuery["run"]): ReactNode {
  const { createdAt, finishedAt, sourceRun } = run;
  const subject = describeSubject(run);
  return (
    <>
      {subject && `${subject}\n`}
      {words(run.trigger)} run by {run.author}, <Time at={createdAt} />
      {finishedAt && ` · took ${duration(Date.parse(finishedAt) - Date.parse(createdAt))}`}
      {run.trials > 1 && ` · ${run.trials} trials`}
      {` · ${TOOLS_UNDER[run.isolation]}`}
      {sourceRun && (
        <>
          {" · "}
          <TextLink to={`/runs/${sourceRun.id}`}>original run</TextLink>
        </>
      )}
    </>
  );
}
