import { Alert, Box, Divider, Grid, Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { ConversationEnding, ConversationFragment, ResultFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { cost, count } from "../ui/format.ts";
import { Well } from "../ui/labelled.tsx";
import { FreezeButton } from "./freeze.tsx";
import { MarkedAnswer } from "./marked-answer.tsx";
import { ScoreCard } from "./score-card.tsx";
import { metricName } from "./score-chips.tsx";
import { Transcript } from "./transcript.tsx";

graphql(`
  fragment Conversation on Conversation {
    ending
    userUsage { calls inputTokens outputTokens cost }
    turns { turn input output toolCalls { name agent executed } }
  }
`);

const ENDED_BECAUSE: Record<ConversationEnding, string> = {
  SCRIPT_FINISHED: "Every scripted turn was answered.",
  USER_FINISHED: "The simulated user had nothing more to ask.",
  USER_GAVE_UP: "The simulated user gave up.",
  MAX_TURNS: "The simulated user had used all its turns, and may not have been done.",
  STEP_FAILED: "A test step did not pass.",
  AGENT_ERROR: "The target ended a turn in an error.",
  USER_ERROR: "The simulated user's model failed, which says nothing about the target.",
};

/** Side by side where the drawer or page has room, whatever the window's width. */
const WIDTHS = { xs: "0px", sm: "640px", md: "900px", lg: "1200px", xl: "1400px" };

interface Props {
  result: ResultFragment;
  conversation: ConversationFragment;
}

/** A conversation as a chat, with each turn's scores beside it. */
export function Chat({ result, conversation }: Props): ReactNode {
  const { turns, ending } = conversation;
  return (
    <Stack gap="sm" component="section" aria-label="Conversation">
      {turns.map((turn) => (
        <Turn key={turn.turn} result={result} turn={turn} />
      ))}
      {result.finishedAt && (
        <Alert color={ending === "MAX_TURNS" ? "yellow" : "gray"} py="xs" role="note">
          <Group justify="space-between" gap="xs">
            <div>
              <Text>{ending ? ENDED_BECAUSE[ending] : "The conversation was stopped before its end."}</Text>
              <UserCost {...conversation} />
            </div>
            {result.user && turns.length > 0 && <FreezeButton id={result.id} name={result.name} />}
          </Group>
        </Alert>
      )}
    </Stack>
  );
}

function Turn({ result, turn }: { result: ResultFragment; turn: ConversationFragment["turns"][number] }): ReactNode {
  const title = `Turn ${turn.turn}`;
  const scores = result.scores.filter((score) => score.turn === turn.turn);
  const entries = result.transcript.filter((entry) => entry.turn === turn.turn && entry.kind !== "USER_MESSAGE");
  // The answer has a bubble of its own.
  const last = entries.at(-1);
  const steps =
    last?.kind === "MESSAGE" && last.content.trim() === turn.output?.trim() ? entries.slice(0, -1) : entries;
  const earlier = result.conversation?.turns.slice(0, turn.turn - 1).map(({ output }) => `${output}\n\n`);
  const hasColumn = result.scores.some((score) => score.turn !== null);
  return (
    <Box role="group" aria-label={title}>
      <Divider label={title} labelPosition="left" mb={6} />
      <Grid type="container" breakpoints={WIDTHS}>
        <Grid.Col span={{ base: 12, sm: hasColumn ? 7.5 : 12 }}>
          <Stack gap="xs">
            <Bubble from="user">{turn.input}</Bubble>
            <Box className="aside" hidden={steps.length === 0}>
              <Stack gap="xs">
                <Transcript entries={steps} toolCalls={turn.toolCalls} isolation={result.run.isolation} />
              </Stack>
            </Box>
            {turn.output !== null && (
              <Bubble from="agent">
                <MarkedAnswer
                  answer={turn.output}
                  earlier={earlier?.join("")}
                  scores={result.scores.filter((score) => (score.turn ?? turn.turn) === turn.turn)}
                />
              </Bubble>
            )}
          </Stack>
        </Grid.Col>
        {scores.length > 0 && (
          <Grid.Col span={{ base: 12, sm: 4.5 }}>
            <Stack gap="xs">
              {scores.map((score) => (
                <ScoreCard key={metricName(score)} score={score} />
              ))}
            </Stack>
          </Grid.Col>
        )}
      </Grid>
    </Box>
  );
}

export function Bubble({ from, children }: { from: "user" | "agent"; children: ReactNode }): ReactNode {
  return (
    <div className={`bubble ${from}`}>
      <Text size="xs" c="dimmed" fw={500}>
        {from === "user" ? "User" : "Agent"}
      </Text>
      <Well>{children}</Well>
    </div>
  );
}

function UserCost({ userUsage: usage }: ConversationFragment): ReactNode {
  if (usage.calls === 0) return null;
  return (
    <Text size="xs">
      Simulated user: {count(usage.inputTokens)} tokens in, {count(usage.outputTokens)} out ·{" "}
      {usage.cost === null ? "cost unknown" : `cost ${cost(usage.cost)}`}
    </Text>
  );
}
