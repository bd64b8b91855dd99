import { SegmentedControl, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { Outlet, useNavigate } from "react-router";
import { mutate } from "../api/client.ts";
import { usePolling } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { graphql } from "../generated/index.ts";
import { TraceTable } from "../traces/trace-table.tsx";
import { confirm, MoreMenu } from "../ui/actions.tsx";
import { Figures, tally } from "../ui/figures.tsx";
import { cost, dateTime, interval, percent } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page, PageTabs, Section } from "../ui/page.tsx";
import { usePathId, useSearch } from "../ui/use-search.ts";
import { MonitorBadges, sampleOf } from "./monitors-page.tsx";
import { PassRateChart } from "./pass-rate-chart.tsx";

const Monitor = graphql(`query Monitor($id: ID!) { monitor(id: $id) { ...MonitorStanding } }`);
const MonitorTrend = graphql(`
  query MonitorTrend($id: ID!, $per: TrendStep, $periods: Int) {
    monitor(id: $id) {
      alertBelow dailyBudget costToday
      recent { ...Period }
      trend(per: $per, periods: $periods) { ...Period }
    }
  }
`);
const DeleteMonitor = graphql(`mutation DeleteMonitor($id: ID!) { deleteMonitor(id: $id) }`);

const SPANS = [
  { value: "", label: "Last 48 hours" },
  { value: "days", label: "Last 90 days" },
];

export function MonitorPage(): ReactNode {
  usePolling();
  const id = usePathId();
  const navigate = useNavigate();
  const remove = (name: string) =>
    confirm({
      title: `Delete ${name}?`,
      text: "Its verdicts and its trend are deleted with it. The traces stay.",
      submit: "Delete monitor",
      action: () => mutate(DeleteMonitor, { id }).then(() => navigate("/monitors")),
    });
  return (
    <Loaded from={useData(Monitor, { id })}>
      {({ monitor }) => (
        <Page
          title={monitor.name}
          parent={{ to: "/monitors", label: "Monitors" }}
          badges={<MonitorBadges {...monitor} />}
          about={`Scores ${sampleOf(monitor)}.`}
          actions={
            <MoreMenu
              of={monitor.name}
              actions={[can("trace:write") && { label: "Delete", danger: true, action: () => remove(monitor.name) }]}
            />
          }
        >
          <PageTabs base={`/monitors/${id}`} tabs={{ "": "Overview", settings: "Settings" }}>
            <Outlet />
          </PageTabs>
        </Page>
      )}
    </Loaded>
  );
}

export function MonitorOverviewTab(): ReactNode {
  const id = usePathId();
  const search = useSearch();
  const byDay = search.get("span") === "days";
  const query = useData(MonitorTrend, byDay ? { id, per: "DAY", periods: 90 } : { id, per: "HOUR", periods: 48 });
  const spans = (
    <SegmentedControl
      size="xs"
      aria-label="Time shown"
      data={SPANS}
      value={byDay ? "days" : ""}
      onChange={(span) => search.set({ span })}
    />
  );
  return (
    <Loaded from={query}>
      {({ monitor: { recent, trend, alertBelow, dailyBudget, costToday } }) => (
        <Stack gap="lg">
          <Figures
            figures={[
              {
                label: "Recent pass rate",
                value: percent(recent.passRate?.value),
                note: recent.passRate && interval(recent.passRate),
              },
              { ...tally("Passed", recent.passed, "green"), note: `Since ${dateTime(recent.start)}` },
              { ...tally("Failed", recent.failed, "red"), note: "In the same time" },
              { ...tally("Errored", recent.errored, "violet"), note: "Not in the pass rate" },
              { label: "Cost today", value: cost(costToday), note: dailyBudget && `of ${cost(dailyBudget)}` },
            ]}
          />
          <Section title="Pass rate" actions={spans}>
            {trend.some(({ passRate }) => passRate) ? (
              <PassRateChart periods={trend} byDay={byDay} alertBelow={alertBelow} />
            ) : (
              <Empty title="No verdicts in this time" hint="A trace is scored half a minute after its last span." />
            )}
          </Section>
          <Section title="Failed traces">
            <TraceTable filter={{ monitorId: id, checked: "FAILED" }} empty={<Empty title="None has failed" />} />
          </Section>
        </Stack>
      )}
    </Loaded>
  );
}
