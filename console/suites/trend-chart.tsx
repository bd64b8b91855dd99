import { Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import {
  Area,
  CartesianGrid,
  ComposedChart,
  type DotItemDotProps,
  Legend,
  Line,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import type { PointFragment as Point } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ACCENT, AXIS, MUTED } from "../ui/chart.ts";
import { count, dateTime, interval, percent, versionName } from "../ui/format.ts";
import { colorOf } from "../ui/status.tsx";

graphql(`
  fragment Point on TrendPoint {
    runId createdAt status passThreshold caseCount erroredCount
    passRate { value low high }
    run { version { number label } }
  }
`);

const DAY_MS = 86_400_000;
const STILL = { isAnimationActive: false, activeDot: false };

/** Oldest first. Runs are evenly spaced, so that a burst of them stays readable. */
export function TrendChart({ points }: { points: Point[] }): ReactNode {
  const navigate = useNavigate();
  const spansDays = Date.now() - Date.parse(points[0]?.createdAt ?? "") > DAY_MS;
  const tickOf = (runId: string) => {
    const { createdAt = 0, run } = points.find((point) => point.runId === runId) ?? {};
    const when = new Date(createdAt).toLocaleString(
      undefined,
      spansDays ? { month: "short", day: "numeric" } : { timeStyle: "short" },
    );
    return run?.version ? `v${run.version.number} · ${when}` : when;
  };

  return (
    <Paper withBorder p="xs">
      <ComposedChart
        responsive
        style={{ width: "100%", height: 260, cursor: "pointer" }}
        title="Pass rate over time"
        data={points}
        margin={{ top: 12, right: 16 }}
        onClick={({ activeLabel }) => activeLabel && navigate(`/runs/${activeLabel}`)}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...AXIS} dataKey="runId" tickFormatter={tickOf} minTickGap={40} padding={{ left: 32, right: 32 }} />
        <YAxis {...AXIS} domain={[0, 100]} unit="%" width={44} />
        <Area
          {...STILL}
          name="95% interval"
          dataKey={(point: Point) => (hasVerdict(point) ? [point.passRate.low, point.passRate.high] : null)}
          connectNulls
          legendType="none"
          stroke="none"
          fill={ACCENT}
          fillOpacity={0.14}
        />
        <Line
          {...STILL}
          name="Threshold"
          dataKey="passThreshold"
          type="step"
          legendType="plainline"
          stroke={MUTED}
          strokeDasharray="5 4"
          dot={points.length === 1}
        />
        <Line
          {...STILL}
          name="Pass rate"
          dataKey={(point: Point) => (hasVerdict(point) ? point.passRate.value : null)}
          connectNulls
          legendType="plainline"
          stroke={ACCENT}
          strokeWidth={2}
          dot={false}
        />
        <Line {...STILL} name="Runs" dataKey="passRate.value" legendType="none" stroke="none" dot={Dot} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ stroke: "var(--line)" }}
          content={({ payload }) => payload[0] && <Details {...payload[0].payload} />}
        />
        <Legend
          iconSize={12}
          formatter={(name) => (
            <Text span size="xs" c="dimmed">
              {name}
            </Text>
          )}
        />
      </ComposedChart>
    </Paper>
  );
}

/** A run that errored keeps its dot but stays off the line, where an outage would look like a fall. */
function hasVerdict({ status }: Point): boolean {
  return status !== "ERRORED";
}

function Dot({ cx, cy, payload }: DotItemDotProps): ReactNode {
  const fill = `var(--mantine-color-${colorOf((payload as Point).status)}-6)`;
  return <circle cx={cx} cy={cy} r={4.5} fill={fill} stroke="var(--mantine-color-body)" strokeWidth={1.5} />;
}

function Details(point: Point): ReactNode {
  const { passRate, createdAt, caseCount, erroredCount, run } = point;
  return (
    <Paper withBorder shadow="md" p="xs">
      <Text fw={600}>
        {percent(passRate.value)} of {count(caseCount, "case")}
        {erroredCount > 0 && `, ${count(erroredCount)} errored`}
      </Text>
      <Text size="xs" c="dimmed" className="verbatim">
        {[
          hasVerdict(point) ? interval(passRate) : "No verdict",
          run?.version && versionName(run.version),
          dateTime(createdAt),
        ]
          .filter(Boolean)
          .join("\n")}
      </Text>
    </Paper>
  );
}
