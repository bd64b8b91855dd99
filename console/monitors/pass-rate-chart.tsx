import { Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Area, CartesianGrid, ComposedChart, ErrorBar, Line, ReferenceLine, Tooltip, XAxis, YAxis } from "recharts";
import type { PeriodFragment as Period } from "../generated/graphql.ts";
import { ACCENT, AXIS, MUTED } from "../ui/chart.ts";
import { count, interval, percent } from "../ui/format.ts";

interface Props {
  periods: Period[];
  byDay: boolean;
  alertBelow: number | null;
}

const STILL = { isAnimationActive: false, activeDot: false };

export function PassRateChart({ periods, byDay, alertBelow }: Props): ReactNode {
  const when = (start: string) =>
    new Date(start).toLocaleString(undefined, {
      month: "short",
      day: "numeric",
      ...(byDay ? { timeZone: "UTC" } : { hour: "numeric" }),
    });
  const margins = ({ passRate }: Period) => passRate && [passRate.value - passRate.low, passRate.high - passRate.value];
  return (
    <Paper withBorder p="xs">
      <ComposedChart
        responsive
        style={{ width: "100%", height: 260 }}
        title="Pass rate over time"
        data={periods}
        margin={{ top: 12, right: 16 }}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...AXIS} dataKey="start" tickFormatter={when} minTickGap={40} padding={{ left: 32, right: 32 }} />
        <YAxis {...AXIS} domain={[0, 100]} unit="%" width={44} />
        <Area
          {...STILL}
          dataKey={({ passRate }: Period) => passRate && [passRate.low, passRate.high]}
          stroke="none"
          fill={ACCENT}
          fillOpacity={0.14}
        />
        {alertBelow !== null && <ReferenceLine y={alertBelow} stroke={MUTED} strokeDasharray="5 4" />}
        <Line {...STILL} dataKey="passRate.value" stroke={ACCENT} strokeWidth={2} dot={{ r: 3, fill: ACCENT }}>
          {/* A band needs two periods to be seen. */}
          {periods.length === 1 && <ErrorBar dataKey={margins} stroke={ACCENT} isAnimationActive={false} />}
        </Line>
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: "var(--line)" }}
          content={({ payload }) => payload[0] && <Details period={payload[0].payload} when={when} />}
        />
      </ComposedChart>
    </Paper>
  );
}

function Details({ period, when }: { period: Period; when(start: string): string }): ReactNode {
  const { start, passed, failed, errored, passRate } = period;
  return (
    <Paper withBorder shadow="md" p="xs">
      <Text fw={600}>
        {percent(passRate?.value)} of {count(passed + failed, "trace")}
        {errored > 0 && `, and ${count(errored)} errored`}
      </Text>
      <Text size="xs" c="dimmed" className="verbatim">
        {[passRate && interval(passRate), when(start)].filter(Boolean).join("\n")}
      </Text>
    </Paper>
  );
}
