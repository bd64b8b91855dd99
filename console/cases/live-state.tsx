import { Badge, Group, Text, Tooltip } from "@mantine/core";
import type { ReactNode } from "react";
import type { CaseListFragment, LiveState, TallyFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { STALE_BECAUSE } from "../results/stale.ts";
import { Figures, tally } from "../ui/figures.tsx";
import { count, words } from "../ui/format.ts";
import { colorOf, Status } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";

graphql(`fragment Tally on LiveCounts { passing failed errored running stale neverRun }`);

export const STATES: { value: LiveState; label: string; counted: keyof TallyFragment }[] = [
  { value: "PASSING", label: "Passing", counted: "passing" },
  { value: "FAILED", label: "Failing", counted: "failed" },
  { value: "ERRORED", label: "Errored", counted: "errored" },
  { value: "RUNNING", label: "Running", counted: "running" },
  { value: "STALE", label: "Stale", counted: "stale" },
  { value: "NEVER_RUN", label: "Never run", counted: "neverRun" },
];

/** The URL's filters, as the arguments of `findCases`. */
export function useCaseFilter(): { text: string | null; tag: string | null; state?: LiveState } {
  const search = useSearch();
  const state = STATES.find(({ value }) => value === search.get("state"))?.value;
  return { text: search.get("search"), tag: search.get("tag"), state };
}

export function LiveFigures(counts: TallyFragment): ReactNode {
  const colorFor = (state: LiveState) => (state === "NEVER_RUN" ? undefined : colorOf(state));
  return (
    <Figures figures={STATES.map(({ value, label, counted }) => tally(label, counts[counted], colorFor(value)))} />
  );
}

/** How a case does on the live version. A newer result that does not speak for that version is named below. */
export function LiveStatus({
  liveResult,
  latestCaseRun: latest,
  warnings,
}: CaseListFragment["nodes"][number]): ReactNode {
  const { state, caseRun } = liveResult;
  const other = latest && latest.run.id !== caseRun?.run.id ? latest : null;
  return (
    <>
      <Group gap={4} wrap="nowrap">
        {state === "STALE" ? (
          <Tooltip label={STALE_BECAUSE[(caseRun ? "EXPIRED" : latest?.staleReason) ?? "CASE_CHANGED"]}>
            <Badge color={colorOf(state)} tabIndex={0}>
              Stale
            </Badge>
          </Tooltip>
        ) : (
          <Status status={caseRun?.status ?? state} />
        )}
        {warnings.length > 0 && (
          <Tooltip multiline maw={420} label={warnings.map(({ message }) => message).join(" ")}>
            <Badge color="yellow" tabIndex={0}>
              {count(warnings.length, "warning")}
            </Badge>
          </Tooltip>
        )}
      </Group>
      {other && (
        <Text size="xs" c="dimmed">
          {words(other.status)}{" "}
          {other.staleReason === "CASE_CHANGED" ? "before an edit" : `on v${other.run.version?.number}`}
        </Text>
      )}
    </>
  );
}
