import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { RubricType, SuiteRowFragment as Suite, SuiteStanding } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { count, percent } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";

graphql(`
  fragment SuiteRow on Suite {
    id name description status passThreshold scheduleEnabled scheduleIntervalMinutes canaryEnabled
    scheduleCron scheduleTimeZone
    target { id name }
    evidence { standing run { createdAt counts { passed total } summary { mustPassFailed } } }
  }
`);

export const RUBRIC_TYPES: Record<RubricType, string> = {
  COMPOSITE: "Composite",
  LLM_JUDGE: "LLM judge",
  EXACT_MATCH: "Exact match",
  STATUS_CODE: "Status code",
};

const SHOWN_AS: Partial<Record<SuiteStanding, string>> = { CHANGED: "STALE", EXPIRED: "STALE", FAILED: "FAILING" };

export function suiteStatus({ status, evidence }: Suite): string {
  return status === "ARCHIVED" ? status : (SHOWN_AS[evidence.standing] ?? evidence.standing);
}

export function SuiteStatus(suite: Suite): ReactNode {
  return <Status status={suiteStatus(suite)} />;
}

export function describeSchedule(suite: Suite): string {
  const { scheduleEnabled, scheduleIntervalMinutes: minutes, scheduleCron, scheduleTimeZone } = suite;
  if (!scheduleEnabled) return "Off";
  if (scheduleCron) return `${scheduleCron} (${scheduleTimeZone})`;
  const [amount, unit] =
    minutes % 1440 === 0 ? [minutes / 1440, "day"] : minutes % 60 === 0 ? [minutes / 60, "hour"] : [minutes, "minute"];
  return `Every ${amount === 1 ? unit : count(amount, unit)}`;
}

export function SuiteTable({ suites, empty }: { suites: Suite[]; empty?: ReactNode }): ReactNode {
  const passed = ({ evidence: { run } }: Suite) =>
    run ? `${count(run.counts.passed)} / ${count(run.counts.total)}` : "–";
  return (
    <DataTable
      rows={suites}
      empty={empty}
      columns={[
        { title: "Status", cell: (suite) => <SuiteStatus {...suite} /> },
        {
          title: "Suite",
          fill: true,
          cell: ({ id, name, description, evidence }) => (
            <RowTitle
              to={`/suites/${id}`}
              detail={evidence.run?.summary?.mustPassFailed ? "A must-pass case failed." : description}
            >
              {name}
            </RowTitle>
          ),
        },
        {
          title: "Target",
          from: "md",
          cell: ({ target }) => (
            <Text truncate maw={180}>
              {target?.name ?? "None"}
            </Text>
          ),
        },
        { title: "Passed", right: true, cell: passed },
        { title: "Threshold", from: "sm", right: true, cell: ({ passThreshold }) => percent(passThreshold) },
        { title: "Schedule", from: "lg", cell: describeSchedule },
        { title: "Canary", from: "lg", cell: ({ canaryEnabled }) => (canaryEnabled ? "On" : "Off") },
        {
          title: "Tested",
          from: "md",
          right: true,
          cell: ({ evidence }) => evidence.run && <Time at={evidence.run.createdAt} />,
        },
      ]}
    />
  );
}
