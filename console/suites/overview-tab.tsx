import { Alert, Stack } from "@mantine/core";
import { lazy, type ReactNode, Suspense } from "react";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { CanaryTable } from "../canaries/canary-table.tsx";
import { comparisonPath } from "../comparison/path.ts";
import type { SuiteOverviewQuery, SuiteStanding } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { RecentRuns } from "../runs/run-list.tsx";
import { UnseenDeploys } from "../targets/unseen-deploys.tsx";
import { type Figure, Figures } from "../ui/figures.tsx";
import { count, interval, percent, percentAgainst } from "../ui/format.ts";
import { LinkButton } from "../ui/links.tsx";
import { Empty, Loaded, Placeholder } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { colorOf } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { usePathId } from "../ui/use-search.ts";
import { describeSchedule } from "./suite-table.tsx";

const TrendChart = lazy(async () => ({ default: (await import("./trend-chart.tsx")).TrendChart }));

const Overview = graphql(`
  query SuiteOverview($id: ID!) {
    suite(id: $id) {
      ...SuiteRow
      trials lastScheduledAt lastScheduleError nextScheduledAt canaryMaxRegression
      target { isolation liveVersion { number } }
      evidence { run { summary { passRate { value } mustPassFailed } } }
      testCases(enabled: true) { totalCount }
      trend(first: 60) { nodes { ...Point } }
      canaries(first: 5) { nodes { ...CanaryRow } }
    }
  }
`);

const STALE_BECAUSE: Partial<Record<SuiteStanding, string>> = {
  CHANGED: "The target, the cases or the grading have changed since the suite last ran.",
  EXPIRED: "Its last passing run is too old to count.",
};

export function OverviewTab(): ReactNode {
  return <Loaded from={useData(Overview, { id: usePathId() })}>{({ suite }) => <Sections {...suite} />}</Loaded>;
}

function Sections(suite: SuiteOverviewQuery["suite"]): ReactNode {
  const [latest, previous] = suite.trend.nodes;
  const staleReason = STALE_BECAUSE[suite.evidence.standing];
  const compare = latest && previous && (
    <LinkButton variant="default" to={comparisonPath(previous.runId, latest.runId)}>
      Compare the last two
    </LinkButton>
  );
  return (
    <Stack gap="lg">
      {suite.lastScheduleError && suite.lastScheduledAt && suite.nextScheduledAt && (
        <Alert color={colorOf("ERRORED")} py="xs">
          The last scheduled run, <Time at={suite.lastScheduledAt} />, could not start. {suite.lastScheduleError}
        </Alert>
      )}
      {staleReason && (
        <Alert color={colorOf("STALE")} py="xs">
          Stale. {staleReason}
        </Alert>
      )}
      <Figures figures={figuresOf(suite)} />
      {latest ? (
        <Section
          title="Pass rate over time"
          about="The band is the 95% confidence interval. Choose a point to open its run."
          actions={compare}
        >
          <Suspense fallback={<Placeholder />}>
            <TrendChart points={suite.trend.nodes.toReversed()} />
          </Suspense>
        </Section>
      ) : (
        <Empty title="No finished run of all its cases yet" hint="Its pass rate will be charted here, run by run.">
          {suite.testCases.totalCount === 0 && can("test_case:write") && (
            <LinkButton to="cases">Add or import cases</LinkButton>
          )}
        </Empty>
      )}
      {suite.canaries.nodes.length > 0 && (
        <Section title="Canaries">
          <CanaryTable canaries={suite.canaries.nodes} />
        </Section>
      )}
      <RecentRuns suiteId={suite.id} />
      <UnseenDeploys isolation={suite.target?.isolation} />
    </Stack>
  );
}

function figuresOf(suite: SuiteOverviewQuery["suite"]): Figure[] {
  const [latest] = suite.trend.nodes;
  const version = latest?.run?.version;
  const { target, evidence } = suite;
  const notLive = version?.number === target?.liveVersion.number ? "" : ", not live";
  return [
    {
      label: target ? `Live version, v${target.liveVersion.number}` : "Live version",
      value: percentAgainst(evidence.run?.summary?.passRate.value, suite.passThreshold),
      color: evidence.run ? colorOf(evidence.standing) : undefined,
      note: evidence.run?.summary?.mustPassFailed
        ? "A must-pass case failed"
        : `${percent(suite.passThreshold)} must pass`,
    },
    {
      label: version ? `Latest run, v${version.number}${notLive}` : "Latest run",
      value: percentAgainst(latest?.passRate.value, latest?.passThreshold ?? 0),
      color: latest && colorOf(latest.status),
      note: latest && interval(latest.passRate),
    },

    {
      label: "Enabled cases",
      value: count(suite.testCases.totalCount),
      note: suite.trials > 1 && `${suite.trials} trials each`,
    },
    {
      label: "Schedule",
      value: describeSchedule(suite),
      note: suite.nextScheduledAt && (
        <>
          Next <Time at={suite.nextScheduledAt} />
        </>
      ),
    },
    {
      label: "Canary",
      value: suite.canaryEnabled ? "On" : "Off",
      note: suite.canaryEnabled && `Allows a drop of ${count(suite.canaryMaxRegression, "point")}`,
    },
  ];
}
