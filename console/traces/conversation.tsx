import { Box, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { TraceEntryFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { Bubble } from "../results/chat.tsx";
import { Transcript } from "../results/transcript.tsx";
import { count } from "../ui/format.ts";
import { Disclosure } from "../ui/labelled.tsx";

graphql(`fragment TraceEntry on TranscriptEntry { kind speaker subject content turn isError mock }`);

/** A trace's transcript as a chat, with what came before the request folded away. */
export function TracedConversation({ transcript }: { transcript: TraceEntryFragment[] }): ReactNode {
  const history = transcript.filter(({ turn }) => turn === 0);
  const messages = history.filter(({ kind }) => !kind.startsWith("TOOL"));
  return (
    <Stack gap="xs" component="section" aria-label="Conversation">
      {history.length > 0 && (
        <Disclosure label={count(messages.length, "earlier message")}>
          <Entries entries={history} />
        </Disclosure>
      )}
      <Entries entries={transcript.filter(({ turn }) => turn !== 0)} />
    </Stack>
  );
}

function Entries({ entries }: { entries: TraceEntryFragment[] }): ReactNode {
  return [...entries.entries()].map(([position, entry]) =>
    entry.kind.startsWith("TOOL") ? (
      <Box key={position} className="aside">
        <Transcript entries={[entry]} toolCalls={null} isolation="COOPERATIVE" />
      </Box>
    ) : (
      <Bubble key={position} from={entry.kind === "USER_MESSAGE" ? "user" : "agent"}>
        {entry.content}
      </Bubble>
    ),
  );
}
