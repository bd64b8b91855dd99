import { Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { ScoreChipFragment as Score } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { choiceName } from "../metrics/use-metrics.ts";
import { scoreAgainst } from "../ui/format.ts";
import { colorOf } from "../ui/status.tsx";

const MOST_SHOWN = 3;

graphql(`fragment ScoreChip on Score { metric label step turn status value threshold passed }`);

/** No two scores of one result have the same. */
export function metricName(score: Pick<Score, "metric" | "label" | "step"> & { turn?: number | null }): string {
  const { metric, label, step, turn } = score;
  return [choiceName({ name: metric, label }), step && `at ${step}`, turn && `in turn ${turn}`]
    .filter(Boolean)
    .join(" ");
}

export function scoreStatus({ status, passed }: Score): string {
  if (status !== "SCORED") return status;
  return passed ? "PASSED" : "FAILED";
}

/** A result's scores, in a column of bounded width unless it `wraps` to its place.
 * Those that did not pass come first, so that they are never the ones left off. */
export function ScoreChips({ scores, wraps }: { scores: Score[]; wraps?: boolean }): ReactNode {
  const isFine = ({ passed, status }: Score) => Number(passed || status === "SKIPPED");
  const shown = scores.toSorted((a, b) => isFine(a) - isFine(b)).slice(0, MOST_SHOWN);
  return (
    <Group
      gap="0 12px"
      w={wraps ? undefined : "max-content"}
      maw={wraps ? undefined : 290}
      style={{ whiteSpace: "normal" }}
      c="dimmed"
      fz="xs"
    >
      {shown.map((each) => (
        <span key={metricName(each)} title={metricName(each)}>
          {each.label ?? each.metric}
          {each.turn && ` (turn ${each.turn})`}{" "}
          <Text span inherit fw={600} c={each.status === "SKIPPED" ? undefined : colorOf(scoreStatus(each))}>
            {each.status === "ERRORED" ? "error" : scoreAgainst(each.value, each.threshold)}
          </Text>
        </span>
      ))}
      {scores.length > shown.length && <span>+{scores.length - shown.length}</span>}
    </Group>
  );
}
