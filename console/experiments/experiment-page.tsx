import { Alert, List, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useFollowRun } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import type { ExperimentQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ResultDrawer } from "../results/result-drawer.tsx";
import { RunBar } from "../runs/run-bar.tsx";
import { WAITING_BECAUSE } from "../runs/waiting.ts";
import { ActionButton } from "../ui/actions.tsx";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { Time } from "../ui/time.tsx";
import { usePathId } from "../ui/use-search.ts";
import { CaseGrid } from "./case-grid.tsx";
import { CostChart } from "./cost-chart.tsx";
import { StandingsTable } from "./standings-table.tsx";
import { VariantTally } from "./variant-tally.tsx";

const Experiment = graphql(`
  query Experiment($id: ID!) {
    experiment(id: $id) {
      id name author createdAt judgeName isJudgeNamed
      variants {
        id letter name
        run { id status waitingReason counts { total pending passed failed errored cancelled } }
      }
      results { findings standings { ...Standing } }
    }
  }
`);
const CancelExperiment = graphql(`mutation CancelExperiment($id: ID!) { cancelExperiment(id: $id) { id } }`);

type Shown = ExperimentQuery["experiment"];

export function ExperimentPage(): ReactNode {
  const id = usePathId();
  return (
    <Loaded from={useData(Experiment, { id })}>
      {({ experiment: { results, variants, ...experiment } }) => (
        <Page
          title={experiment.name}
          parent={{ to: "/experiments", label: "Experiments" }}
          badges={<VariantTally variants={variants} />}
          about={<Origin {...experiment} />}
          actions={
            !results &&
            can("run:write") && (
              <ActionButton variant="default" action={() => mutate(CancelExperiment, { id })}>
                Cancel experiment
              </ActionButton>
            )
          }
        >
          {results ? (
            <Stack gap="xl">
              <Alert color="gray" py="xs">
                <List size="sm">
                  {results.findings.map((finding) => (
                    <List.Item key={finding}>{finding}</List.Item>
                  ))}
                </List>
              </Alert>
              <StandingsTable standings={results.standings} />
              <CostChart standings={results.standings} />
              <CaseGrid id={id} variants={variants} />
            </Stack>
          ) : (
            <Progress variants={variants} />
          )}
          <ResultDrawer />
        </Page>
      )}
    </Loaded>
  );
}

function Origin({ author, createdAt, judgeName, isJudgeNamed }: Omit<Shown, "results" | "variants">): ReactNode {
  return (
    <>
      Started by {author}, <Time at={createdAt} />
      {judgeName && ` · the judge of every variant is ${judgeName}${isJudgeNamed ? "" : ", as none was named"}`}
    </>
  );
}

/** A browser has few connections to a server, so only one run is followed at a time. Its events refresh them all. */
function Progress({ variants }: Pick<Shown, "variants">): ReactNode {
  useFollowRun((variants.find(({ run }) => run.status === "RUNNING") ?? variants[0])?.run.id ?? "");
  return variants.map(({ id, letter, name, run }) => (
    <Stack key={id} gap={4}>
      <Text truncate>
        {letter} · <TextLink to={`/runs/${run.id}`}>{name}</TextLink>
      </Text>
      <RunBar counts={run.counts} />
      {run.waitingReason && <Text c="dimmed">{WAITING_BECAUSE[run.waitingReason]}</Text>}
    </Stack>
  ));
}
