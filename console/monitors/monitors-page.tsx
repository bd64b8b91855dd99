import { Badge, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { usePolling } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import type { MonitorStandingFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { interval, percent } from "../ui/format.ts";
import { LinkButton, RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { Status } from "../ui/status.tsx";

graphql(`fragment Period on MonitorPeriod { start passed failed errored passRate { value low high } }`);
graphql(`fragment MonitorStanding on Monitor { id name service samplePercent state fellAt recent { ...Period } }`);

const Monitors = graphql(`query Monitors { monitors { nodes { ...MonitorStanding } } }`);

export function MonitorsPage(): ReactNode {
  usePolling();
  return (
    <Page
      title="Monitors"
      about="Each scores a sample of a service's traces, and tells your webhooks when its recent pass rate falls."
      actions={can("trace:write", "run:write") && <LinkButton to="/monitors/new">New monitor</LinkButton>}
    >
      <Loaded from={useData(Monitors, {})}>
        {({ monitors }) => (
          <DataTable
            rows={monitors.nodes}
            empty={<Empty title="No monitors yet" hint="Add one to find bad answers that no user reported." />}
            columns={[
              {
                title: "Name",
                fill: true,
                cell: (monitor) => (
                  <RowTitle to={`/monitors/${monitor.id}`} detail={sampleOf(monitor)}>
                    {monitor.name}
                  </RowTitle>
                ),
              },
              { title: "State", cell: (monitor) => <MonitorBadges {...monitor} /> },
              { title: "Pass rate", right: true, cell: ({ recent }) => percent(recent.passRate?.value) },
              {
                title: "Interval",
                from: "md",
                cell: ({ recent }) => <Text c="dimmed">{recent.passRate && interval(recent.passRate)}</Text>,
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}

export function sampleOf({ samplePercent, service }: MonitorStandingFragment): string {
  return `${samplePercent}% of the traces of ${service}`;
}

export function MonitorBadges({ state, fellAt }: MonitorStandingFragment): ReactNode {
  return (
    <>
      {fellAt && <Badge color="red">Fallen</Badge>} <Status status={state} />
    </>
  );
}
