import { Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { describeEvidence, shownStatus } from "../coverage/evidence.tsx";
import type { PromotedFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { count, percent, percentAgainst, words } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Status } from "../ui/status.tsx";

const RUNS_LINKED = 10;

graphql(`
  fragment Promoted on PromotedTarget {
    targetId name versionNumber outcome gated copyId copyVersionNumber
    evidence {
      status disabledCases runIds cases { ...Evidence }
      suites { suiteId name standing runId passRate passThreshold }
    }
  }
`);

/** What vouched for one target when it was promoted. */
export function PromotedTarget({ name, versionNumber, gated, evidence, ...copied }: PromotedFragment): ReactNode {
  const { cases, disabledCases, runIds, suites } = evidence;
  return (
    <Stack gap={2}>
      <Text component="div">
        <Status status={shownStatus(evidence)} /> <b>{`${name} v${versionNumber}`}</b> became{" "}
        <TextLink to={`/targets/${copied.copyId}/versions`}>v{copied.copyVersionNumber} of its copy</TextLink>. Passing
        tests were {gated ? "required" : "not required"}.
      </Text>
      <Text c="dimmed">
        Cases: {describeEvidence(cases)}
        {disabledCases > 0 && `, ${count(disabledCases)} disabled`}
        {runIds.slice(0, RUNS_LINKED).map((id, index) => (
          <span key={id}>
            {" · "}
            <TextLink to={`/runs/${id}`}>{runIds.length === 1 ? "the run" : `run ${index + 1}`}</TextLink>
          </span>
        ))}
        {runIds.length > RUNS_LINKED && " and more"}
      </Text>
      {suites.map(({ suiteId, name, standing, runId, passRate, passThreshold }) => (
        <Text key={suiteId} c="dimmed">
          Suite <TextLink to={runId ? `/runs/${runId}` : `/suites/${suiteId}`}>{name}</TextLink>:{" "}
          {words(standing).toLowerCase()}
          {passRate !== null && `, at ${percentAgainst(passRate, passThreshold)} against ${percent(passThreshold)}`}
          {standing === "FAILED" && (passRate ?? 0) >= passThreshold && ", on a must-pass case"}
        </Text>
      ))}
    </Stack>
  );
}
