import { Alert, Button, Grid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import type { TraceQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ScoreCard } from "../results/score-card.tsx";
import { metricName } from "../results/score-chips.tsx";
import { MoreMenu } from "../ui/actions.tsx";
import { count, dateTime, duration } from "../ui/format.ts";
import { Disclosure, Labelled, Well } from "../ui/labelled.tsx";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { Status } from "../ui/status.tsx";
import { usePathId } from "../ui/use-search.ts";
import { Warnings } from "../ui/warnings.tsx";
import { TracedConversation } from "./conversation.tsx";
import { useMakeCases } from "./make-cases.tsx";
import { NO_INPUT, Verdicts } from "./trace-table.tsx";
import { confirmDeletion } from "./traces-page.tsx";

const Trace = graphql(`
  query Trace($id: ID!) {
    trace(id: $id) {
      id traceId service threadId userId input error thumbs comment startedAt latencyMs models retrievedContext
      usage { inputTokens outputTokens }
      warnings { message }
      transcript { ...TraceEntry }
      checks { status monitor { id name } scores { ...ScoreCard } }
    }
  }
`);

type Trace = TraceQuery["trace"];

const TITLE_LENGTH = 80;

export function TracePage(): ReactNode {
  return <Loaded from={useData(Trace, { id: usePathId() })}>{({ trace }) => <TraceView trace={trace} />}</Loaded>;
}

function TraceView({ trace }: { trace: Trace }): ReactNode {
  const { id, input, transcript, retrievedContext } = trace;
  const navigate = useNavigate();
  const makeCases = useMakeCases();
  const called = transcript.flatMap(({ kind, turn, subject }) => (kind === "TOOL_CALL" && turn === 1 && subject) || []);
  const remove = () => confirmDeletion("Delete this trace?", { id }, () => navigate("/traces"));
  const line = input?.replace(/\s+/g, " ") ?? NO_INPUT;
  return (
    <Page
      title={line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH)}…` : line}
      parent={{ to: "/traces", label: "Traces" }}
      badges={<Verdicts {...trace} />}
      about={`${trace.service} · ${dateTime(trace.startedAt)} · ${duration(trace.latencyMs)}`}
      actions={
        <>
          {input !== null && can("test_case:write") && (
            <Button onClick={() => makeCases([id], [...new Set(called)])}>Make a case</Button>
          )}
          <MoreMenu
            of="this trace"
            actions={[can("trace:write") && { label: "Delete", danger: true, action: remove }]}
          />
        </>
      }
    >
      <Warnings warnings={trace.warnings} />
      <Grid gap="xl">
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack gap="sm">
            <TracedConversation transcript={transcript} />
            {trace.error !== null && (
              <Alert color="red" title="The app ended in an error" className="verbatim">
                {trace.error}
              </Alert>
            )}
            {retrievedContext && (
              <Disclosure label={count(retrievedContext.length, "retrieved passage")}>
                {retrievedContext.map((passage) => (
                  <Well key={passage}>{passage}</Well>
                ))}
              </Disclosure>
            )}
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Facts {...trace} />
        </Grid.Col>
      </Grid>
    </Page>
  );
}

function Facts({ comment, checks, threadId, userId, models, usage, traceId }: Trace): ReactNode {
  const linkTo = (param: string, value: string | null) =>
    value && <TextLink to={`/traces?${new URLSearchParams({ [param]: value })}`}>{value}</TextLink>;
  return (
    <Stack gap="sm">
      <Labelled label="The user's comment">{comment && <Well>{comment}</Well>}</Labelled>
      {checks.map(({ monitor, status, scores }) => (
        <Stack key={monitor.id} gap="xs">
          <Text component="div" fw={500}>
            <TextLink to={`/monitors/${monitor.id}`}>{monitor.name}</TextLink> <Status status={status} />
          </Text>
          {scores.map((score) => (
            <ScoreCard key={metricName(score)} score={score} />
          ))}
        </Stack>
      ))}
      <Labelled label="Thread">{linkTo("thread", threadId)}</Labelled>
      <Labelled label="User">{linkTo("user", userId)}</Labelled>
      <Labelled label="Models">{models.join(", ")}</Labelled>
      <Labelled label="Tokens">{`${count(usage.inputTokens)} in, ${count(usage.outputTokens)} out`}</Labelled>
      <Labelled label="Trace id">{traceId}</Labelled>
    </Stack>
  );
}
