import { Group, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { ScoreCardFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { choiceName } from "../metrics/use-metrics.ts";
import { count, scoreAgainst, words } from "../ui/format.ts";
import { Disclosure, Well } from "../ui/labelled.tsx";
import { Status } from "../ui/status.tsx";
import { scoreStatus } from "./score-chips.tsx";

graphql(`
  fragment ScoreCard on Score {
    ...ScoreChip
    reason judgeModel cached rawReply
    verdicts { text verdict reason faulted }
  }
`);

export function ScoreCard({ score }: { score: ScoreCardFragment }): ReactNode {
  const { metric, label, step, verdicts, judgeModel } = score;
  const title = choiceName({ name: metric, label });
  const source = [step && `Step ${step}`, judgeModel && `Judged by ${judgeModel}`, score.cached && "cached"];
  return (
    <Paper withBorder p="sm" component="article" aria-label={title} miw={0}>
      <Stack gap={6}>
        <Group justify="space-between" wrap="nowrap">
          <Text fw={600} truncate title={title}>
            {title}
          </Text>
          <Status status={scoreStatus(score)} />
        </Group>
        <Group gap={6} align="baseline">
          <Text size="xl" fw={600} lh={1.1} className="figure">
            {scoreAgainst(score.value, score.threshold)}
          </Text>
          <Text size="xs" c="dimmed">
            threshold {score.threshold}
          </Text>
        </Group>
        <Text className="verbatim">{score.reason}</Text>
        {verdicts.length > 1 && (
          <Disclosure label={count(verdicts.length, "verdict")}>
            {[...verdicts.entries()].map(([position, { text, verdict, reason, faulted }]) => (
              <Text key={position} size="xs" className="verbatim">
                <Text span inherit fw={600} c={faulted ? "red" : "green"}>
                  {words(verdict)}
                </Text>{" "}
                “{text}”{" "}
                <Text span inherit c="dimmed">
                  {reason}
                </Text>
              </Text>
            ))}
          </Disclosure>
        )}
        {score.rawReply && (
          <Disclosure label="The judge's reply">
            <Well code>{score.rawReply}</Well>
          </Disclosure>
        )}
        <Text size="xs" c="dimmed">
          {source.filter(Boolean).join(" · ")}
        </Text>
      </Stack>
    </Paper>
  );
}
