import { Badge, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Isolation, ResultFragment, TranscriptEntryKind } from "../generated/graphql.ts";
import { DataTable } from "../ui/data-table.tsx";
import { duration, words } from "../ui/format.ts";
import { Well } from "../ui/labelled.tsx";
import { Status } from "../ui/status.tsx";

const VERBS: Record<TranscriptEntryKind, string> = {
  USER_MESSAGE: "said",
  MESSAGE: "said",
  REASONING: "reasoned",
  DELEGATION: "delegated to",
  TOOL_CALL: "called",
  TOOL_RESULT: "got the result of",
};

const VERBS_IF_BLOCKED: Record<TranscriptEntryKind, string> = {
  ...VERBS,
  TOOL_CALL: "tried to call",
  TOOL_RESULT: "was given a stand-in result for",
};

interface Props {
  entries: ResultFragment["transcript"];
  /** Those of the same turn or answer. Null when they are unknown. */
  toolCalls: { name: string; agent: string | null; executed: boolean | null }[] | null;
  isolation: Isolation;
}

export function Transcript({ entries, toolCalls, isolation }: Props): ReactNode {
  return [...entries.entries()].map(([position, { kind, speaker, subject, content, isError, mock }]) => {
    const ran = toolCalls?.some(
      ({ name, agent, executed }) => executed && name === subject && (agent ?? speaker) === speaker,
    );
    // Only the target knows what became of a call that it reports itself.
    const isBlocked = !ran && isolation !== "COOPERATIVE";
    return (
      <Stack key={position} gap={4}>
        <Group gap={6}>
          <Text size="xs" c="dimmed">
            <b>{speaker}</b> {(isBlocked ? VERBS_IF_BLOCKED : VERBS)[kind]} <b>{subject}</b>
          </Text>
          {kind === "TOOL_CALL" && isBlocked && toolCalls && <Badge color="gray">Blocked</Badge>}
          {kind === "TOOL_CALL" && ran && <Badge color="orange">Executed</Badge>}
          {mock !== null && <Badge color="gray">Mock {mock + 1}</Badge>}
          {isError && <Badge color="red">Error</Badge>}
        </Group>
        <Well code={kind.startsWith("TOOL")}>{content}</Well>
      </Stack>
    );
  });
}

export function Steps({ steps }: ResultFragment): ReactNode {
  return (
    <DataTable
      rows={steps}
      columns={[
        { title: "Step", cell: ({ name, turn }) => (turn ? `${name}, turn ${turn}` : name) },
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
