import { Button, Divider, Group, Stack, Text, Title } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useData } from "../api/use-data.ts";
import type { ResultFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { Result } from "../results/result.tsx";
import { ScoreChips } from "../results/score-chips.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { duration, versionName, words } from "../ui/format.ts";
import { Disclosure } from "../ui/labelled.tsx";
import { RowTitle } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { Warnings } from "../ui/warnings.tsx";
import { CaseContent } from "./case-content.tsx";

const HISTORY_STEP = 20;

const Expanded = graphql(`
  query ExpandedCase($id: ID!, $history: Int!) {
    testCase(id: $id) {
      ...Content
      warnings { message }
      evidence { warnings { message } }
      liveResult { caseRun { ...Result } }
      latestCaseRun { ...Result }
      caseRuns(first: $history) {
        totalCount
        nodes { id status latencyMs scores { ...ScoreChip } run { id createdAt trigger version { number label } } }
      }
    }
  }
`);

export function ExpandedCase({ id }: { id: string }): ReactNode {
  const [history, setHistory] = useState(HISTORY_STEP);
  return (
    <Loaded from={useData(Expanded, { id, history })}>
      {({ testCase: { liveResult, latestCaseRun: latest, caseRuns, warnings, evidence, ...content } }) => (
        <Stack>
          <Warnings warnings={[...warnings, ...(evidence?.warnings ?? [])]} />
          <CaseContent content={content} />
          <Divider />
          <ShownResult result={liveResult.caseRun ?? latest} isLive={!!liveResult.caseRun} />
          {latest && (
            <Disclosure label={`Run history (${caseRuns.nodes.length} of ${caseRuns.totalCount})`}>
              <DataTable
                rows={caseRuns.nodes}
                columns={[
                  { title: "Result", cell: ({ status }) => <Status status={status} /> },
                  {
                    title: "Run",
                    fill: true,
                    cell: ({ id, run }) => (
                      <RowTitle to={`/runs/${run.id}?result=${id}`}>
                        <Time at={run.createdAt} />
                      </RowTitle>
                    ),
                  },
                  { title: "Scores", from: "md", cell: ({ scores }) => <ScoreChips scores={scores} /> },
                  { title: "Version", cell: ({ run }) => run.version && versionName(run.version) },
                  { title: "Trigger", from: "sm", cell: ({ run }) => words(run.trigger) },
                  { title: "Latency", from: "sm", right: true, cell: ({ latencyMs }) => duration(latencyMs) },
                ]}
              />
              {caseRuns.totalCount > history && (
                <Button variant="default" onClick={() => setHistory(history + HISTORY_STEP)}>
                  Show older runs
                </Button>
              )}
            </Disclosure>
          )}
        </Stack>
      )}
    </Loaded>
  );
}

/** The live version's result or, for want of one, the latest. Either way it says which version that is of. */
function ShownResult({ result, isLive }: { result: ResultFragment | null; isLive: boolean }): ReactNode {
  const version = result?.run.version;
  return (
    <>
      <Group gap="xs">
        <Title order={2}>Latest Results</Title>
        <Text c="dimmed">
          {!result && "It has never been run."}
          {version &&
            `${isLive && !version.isLive ? "The live version is the same as" : "Of"} ${versionName(version)} `}
          {result?.finishedAt && (
            <>
              · <Time at={result.finishedAt} />
            </>
          )}
        </Text>
      </Group>
      {result && <Result result={result} />}
    </>
  );
}
