import { Badge, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { ResultFragment, TranscriptEntryKind } from "../generated/graphql.ts";
import { DataTable } from "../ui/data-table.tsx";
import { duration, words } from "../ui/format.ts";
import { Well } from "../ui/labelled.tsx";
import { Status } from "../ui/status.tsx";

const VERBS: Record<TranscriptEntryKind, string> = {
  MESSAGE: "said",
  REASONING: "reasoned",
  DELEGATION: "delegated to",
  TOOL_CALL: "tried to call",
  TOOL_RESULT: "was given a stand-in result for",
};

const VERBS_IF_RUN: Record<TranscriptEntryKind, string> = {
  ...VERBS,
  TOOL_CALL: "called",
  TOOL_RESULT: "got the real result of",
};

export function Transcript({ transcript, toolCalls, run }: ResultFragment): ReactNode {
  const ran = (speaker: string, tool: string | null) =>
    toolCalls?.some(({ name, agent, executed }) => executed && name === tool && (agent ?? speaker) === speaker);
  return [...transcript.entries()].map(([position, { kind, speaker, subject, content }]) => (
    <Stack key={position} gap={4}>
      <Group gap={6}>
        <Text size="xs" c="dimmed">
          <b>{speaker}</b> {(ran(speaker, subject) ? VERBS_IF_RUN : VERBS)[kind]} <b>{subject}</b>
        </Text>
        {kind === "TOOL_CALL" && run.isolation !== "COOPERATIVE" && toolCalls && !ran(speaker, subject) && (
          <Badge color="gray">Blocked</Badge>
        )}
      </Group>
      <Well code={kind.startsWith("TOOL")}>{content}</Well>
    </Stack>
  ));
}

export function Steps({ steps }: ResultFragment): ReactNode {
  return (
    <DataTable
      rows={steps}
      columns={[
        { title: "Step", cell: ({ name }) => name },
        {
          title: "Kind",
          from: "sm",
          cell: ({ kind, statusCode }) => (kind === "HTTP" ? `HTTP ${statusCode ?? ""}` : words(kind)),
        },
        { title: "Status", cell: ({ status }) => <Status status={status} /> },
        {
          title: "Output",
          fill: true,
          cell: ({ output }) => (
            <Text className="verbatim" lineClamp={4}>
              {output}
            </Text>
          ),
        },
        { title: "Latency", from: "sm", right: true, cell: ({ latencyMs }) => duration(latencyMs) },
      ]}
    />
  );
}
