import { Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Legend, Tooltip, XAxis, YAxis } from "recharts";
import type { SpendPurpose, SpendQuery } from "../generated/graphql.ts";
import { AXIS } from "../ui/chart.ts";
import { cost, words } from "../ui/format.ts";
import { dayName } from "./months.ts";

type Line = SpendQuery["daily"][number];

const COLORS: Record<SpendPurpose, string> = {
  TARGET: "indigo",
  OWN_AGENT: "cyan",
  JUDGE: "orange",
  SIMULATED_USER: "grape",
  PAIRWISE: "lime",
  MONITOR: "teal",
  GENERATION: "pink",
  CONNECTION_TEST: "gray",
};

/** A bar for each day, stacked by purpose. */
export function DailyChart({ days, lines }: { days: string[]; lines: Line[] }): ReactNode {
  const costly = lines.filter((line) => line.cost > 0);
  const data = days.map((day) => ({ day, lines: costly.filter((line) => line.day === day) }));
  const colors = Object.entries(COLORS).filter(([purpose]) => costly.some((line) => line.purpose === purpose));
  return (
    <Paper withBorder p="xs">
      <BarChart responsive style={{ width: "100%", height: 240 }} title="Cost by day" data={data} margin={{ top: 12 }}>
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...AXIS} dataKey="day" tickFormatter={dayName} minTickGap={24} />
        <YAxis {...AXIS} tickFormatter={cost} width={56} />
        {colors.map(([purpose, color]) => (
          <Bar
            key={purpose}
            isAnimationActive={false}
            stackId="cost"
            name={words(purpose)}
            dataKey={({ lines }: { lines: Line[] }) => lines.find((line) => line.purpose === purpose)?.cost ?? 0}
            fill={`var(--mantine-color-${color}-5)`}
          />
        ))}
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: "var(--sunken)" }}
          content={({ payload }) => payload[0] && <Details {...payload[0].payload} />}
        />
        <Legend
          iconSize={10}
          formatter={(name) => (
            <Text span size="xs" c="dimmed">
              {name}
            </Text>
          )}
        />
      </BarChart>
    </Paper>
  );
}

function Details({ day, lines }: { day: string; lines: Line[] }): ReactNode {
  return (
    <Paper withBorder shadow="md" p="xs">
      <Text fw={600}>
        {dayName(day)}: {cost(lines.reduce((sum, line) => sum + line.cost, 0))}
      </Text>
      <Text size="xs" c="dimmed" className="verbatim">
        {lines.map((line) => `${words(line.purpose ?? "")}: ${cost(line.cost)}`).join("\n")}
      </Text>
    </Paper>
  );
}
