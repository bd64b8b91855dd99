import { Alert, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useFollowRun } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import type { PairwiseQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ResultDrawer } from "../results/result-drawer.tsx";
import { RunBar } from "../runs/run-bar.tsx";
import { WAITING_BECAUSE } from "../runs/waiting.ts";
import { ActionButton } from "../ui/actions.tsx";
import { type Figure, Figures, tally } from "../ui/figures.tsx";
import { cost, count, interval, percent } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { colorOf, Status } from "../ui/status.tsx";
import { usePathId } from "../ui/use-search.ts";
import { Pairs } from "./pairs.tsx";

const Pairwise = graphql(`
  query Pairwise($id: ID!) {
    pairwise(id: $id) {
      rubric judgeName
      baseline { id name }
      candidate { id name }
      run {
        status waitingReason counts { total pending passed failed errored cancelled }
        summary { judgeUsage { calls cost } }
      }
      results { verdict wins ties losses undecided winRate { value low high } findings }
    }
  }
`);
const CancelPairwise = graphql(`mutation CancelPairwise($id: ID!) { cancelRun(id: $id) { id } }`);

type Shown = PairwiseQuery["pairwise"];

export function PairwisePage(): ReactNode {
  const id = usePathId();
  useFollowRun(id);
  return (
    <Loaded from={useData(Pairwise, { id })}>
      {({ pairwise: { run, results, ...terms } }) => (
        <Page
          title="Pairwise judging"
          parent={{ to: "/experiments", label: "Experiments" }}
          badges={<Status status={results?.verdict ?? "RUNNING"} />}
          about={<Terms {...terms} />}
          actions={
            !results &&
            can("run:write") && (
              <ActionButton variant="default" action={() => mutate(CancelPairwise, { id })}>
                Cancel judging
              </ActionButton>
            )
          }
        >
          {run.waitingReason && <Alert color="yellow">{WAITING_BECAUSE[run.waitingReason]}</Alert>}
          {results ? (
            <>
              <Alert color="gray" py="xs">
                {results.findings.join(" ")}
              </Alert>
              <Figures figures={figuresOf(results, run)} />
              <Pairs id={id} counts={results} />
            </>
          ) : (
            <RunBar counts={run.counts} />
          )}
          <ResultDrawer />
        </Page>
      )}
    </Loaded>
  );
}

function Terms({ baseline, candidate, judgeName, rubric }: Omit<Shown, "run" | "results">): ReactNode {
  const link = (run: Shown["baseline"]) => (run ? <TextLink to={`/runs/${run.id}`}>{run.name}</TextLink> : "deleted");
  return (
    <>
      The candidate is {link(candidate)}, the baseline is {link(baseline)}, and the judge is {judgeName}.
      {rubric && (
        <Text component="span" inherit lineClamp={3}>
          Rubric: {rubric}
        </Text>
      )}
    </>
  );
}

function figuresOf(results: NonNullable<Shown["results"]>, { summary }: Shown["run"]): Figure[] {
  const { verdict, winRate, wins, ties, losses } = results;
  const usage = summary?.judgeUsage;
  return [
    {
      label: "Win rate",
      value: percent(winRate?.value ?? null),
      color: verdict === "NO_CLEAR_PREFERENCE" ? undefined : colorOf(verdict),
      note: winRate && interval(winRate),
    },
    { ...tally("Wins", wins, "green"), note: "The candidate, in both orders" },
    { ...tally("Ties", ties), note: "Each counts as half a win" },
    { ...tally("Losses", losses, "red"), note: "The baseline, in both orders" },
    {
      label: "Judge's cost",
      value: usage?.cost === null ? "Unknown" : cost(usage?.cost ?? 0),
      note: count(usage?.calls ?? 0, "call"),
    },
  ];
}
