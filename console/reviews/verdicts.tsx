import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { VerdictFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { metricName } from "../results/score-chips.tsx";
import { Labelled } from "../ui/labelled.tsx";
import { Time } from "../ui/time.tsx";

graphql(`fragment Verdict on Review { id author passed metric label step turn comment isCurrent createdAt }`);

/** What people have said of one result. */
export function Verdicts({ reviews }: { reviews: VerdictFragment[] }): ReactNode {
  if (reviews.length === 0) return null;
  return (
    <Labelled label="Reviews">
      {reviews.map(({ id, author, passed, metric, comment, isCurrent, createdAt, ...score }) => (
        <Text key={id} c={isCurrent ? undefined : "dimmed"}>
          <b>{author}</b> {passed ? "passed" : "failed"} {metric ? metricName({ ...score, metric }) : "it"},{" "}
          <Time at={createdAt} />
          {!isCurrent && " (since changed)"}
          {comment && `: ${comment}`}
        </Text>
      ))}
    </Labelled>
  );
}
