import { Alert, Divider, Loader, SimpleGrid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Calls } from "../cases/case-content.tsx";
import type { Isolation, ResultFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { Verdicts } from "../reviews/verdicts.tsx";
import { WAITING_BECAUSE } from "../runs/waiting.ts";
import { cost, count, duration, versionName, words } from "../ui/format.ts";
import { Disclosure, Labelled, Well } from "../ui/labelled.tsx";
import { colorOf } from "../ui/status.tsx";
import { Chat } from "./chat.tsx";
import { MarkedAnswer } from "./marked-answer.tsx";
import { ScoreCard } from "./score-card.tsx";
import { metricName } from "./score-chips.tsx";
import { STALE_BECAUSE } from "./stale.ts";
import { Steps, Transcript } from "./transcript.tsx";

graphql(`
  fragment Result on CaseRun {
    id name status output staleReason finishedAt latencyMs statusCode retrievedContext
    user { goal }
    conversation { ...Conversation }
    run { id isolation waitingReason version { number label isLive } }
    error { code message }
    usage { inputTokens outputTokens cost }
    toolCalls { name arguments agent executed }
    logs { speaker text }
    scores { ...ScoreCard }
    transcript { kind speaker subject content turn isError mock }
    reviews(first: 20) { nodes { ...Verdict } }
    steps { name turn kind status statusCode output latencyMs }
  }
`);

const CALLS_ARE: Record<Isolation, string> = {
  ENFORCED: "Tool calls, all blocked",
  GUARDED: "Tool calls, blocked unless marked",
  COOPERATIVE: "Tool calls, as the target reported them",
};

/** What came of one case run: the answer, how it was scored, and how the target got there. */
export function Result({ result }: { result: ResultFragment }): ReactNode {
  const { status, error, output, toolCalls, conversation, staleReason, retrievedContext, run } = result;
  const scores = result.scores.filter(({ turn }) => turn === null);
  const isPending = status === "QUEUED" || status === "RUNNING";
  return (
    <Stack gap="sm">
      {isPending && (
        <Alert color="blue" py="xs" icon={<Loader size={14} color="blue" />}>
          {run.waitingReason ? WAITING_BECAUSE[run.waitingReason] : `${words(status)}. The result will appear here.`}
        </Alert>
      )}
      {error && (
        <Alert color={colorOf(status)} py="xs" title={words(error.code)}>
          {error.message}
        </Alert>
      )}
      {staleReason && (
        <Alert color={colorOf("STALE")} py="xs">
          Stale.{" "}
          {run.version?.isLive === false && staleReason === "TARGET_CHANGED"
            ? `This result is of ${versionName(run.version)}, which is not live.`
            : STALE_BECAUSE[staleReason]}
        </Alert>
      )}
      {conversation && <Chat result={result} conversation={conversation} />}
      {conversation && scores.length > 0 && <Divider label="The whole conversation" labelPosition="left" />}
      <Labelled label="Answer">
        {!conversation && output !== null && (
          <Well>
            <MarkedAnswer answer={output} scores={scores} />
          </Well>
        )}
      </Labelled>
      <Labelled label={CALLS_ARE[run.isolation]}>
        {!conversation && !!toolCalls?.length && <Calls calls={toolCalls} />}
      </Labelled>
      {scores.length > 0 && (
        <SimpleGrid type="container" cols={{ base: 1, "480px": 2, "900px": 3 }} spacing="xs">
          {scores.map((score) => (
            <ScoreCard key={metricName(score)} score={score} />
          ))}
        </SimpleGrid>
      )}
      <Text size="xs" c="dimmed">
        {measuresOf(result)}
      </Text>
      <Verdicts reviews={result.reviews.nodes} />
      {result.steps.length > 0 && <Steps {...result} />}
      {!!retrievedContext?.length && (
        <Disclosure label="Retrieved context">
          <Well>{retrievedContext.join("\n\n")}</Well>
        </Disclosure>
      )}
      {!conversation && result.transcript.length > 0 && (
        <Disclosure label="Transcript">
          <Transcript entries={result.transcript} toolCalls={toolCalls} isolation={run.isolation} />
        </Disclosure>
      )}
      {[...result.logs.entries()].map(([position, { speaker, text }]) => (
        <Disclosure key={position} label={`What ${speaker} printed`} open={error?.code === "AGENT_FAILED"}>
          <Well code>{text}</Well>
        </Disclosure>
      ))}
    </Stack>
  );
}

function measuresOf({ latencyMs, statusCode, usage }: ResultFragment): string {
  const measures = [
    latencyMs !== null && `Answered in ${duration(latencyMs)}`,
    statusCode && `HTTP ${statusCode}`,
    usage?.inputTokens && `${count(usage.inputTokens)} tokens in, ${count(usage.outputTokens)} out`,
    usage?.cost && `cost ${cost(usage.cost)}`,
  ];
  return measures.filter(Boolean).join(" · ");
}
