import { Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { CartesianGrid, ErrorBar, LabelList, Scatter, ScatterChart, Tooltip, XAxis, YAxis } from "recharts";
import type { StandingFragment as Standing } from "../generated/graphql.ts";
import { ACCENT, AXIS, MUTED } from "../ui/chart.ts";
import { cost, interval, percent } from "../ui/format.ts";
import { Empty } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";

const ABOUT = "Higher and further left is better. Bars are 95% intervals, and nothing beats the coloured variants.";

/** A variant whose cost is unknown has no place on the axis, and is left out. */
export function CostChart({ standings }: { standings: Standing[] }): ReactNode {
  const priced = standings.filter((standing) => standing.cost !== null);
  const series = (isUnbeaten: boolean, color: string) => (
    <Scatter
      data={priced.filter((standing) => Boolean(standing.isUnbeaten) === isUnbeaten)}
      fill={color}
      isAnimationActive={false}
    >
      <ErrorBar
        direction="y"
        dataKey={({ passRate: { value, low, high } }: Standing) => [value - low, high - value]}
        stroke={color}
        strokeWidth={1}
        isAnimationActive={false}
      />
      <LabelList dataKey="variant.letter" position="right" fill="var(--mantine-color-text)" fontSize={12} />
    </Scatter>
  );
  return (
    <Section title="Quality against cost" about={ABOUT}>
      {priced.length === 0 ? (
        <Empty title="No variant's cost is known" hint="Give the models their prices, and run the experiment again." />
      ) : (
        <Paper withBorder p="xs">
          <ScatterChart
            responsive
            style={{ width: "100%", height: 280 }}
            title="Pass rate against the target's cost"
            margin={{ top: 16, right: 32, bottom: 12 }}
          >
            <CartesianGrid stroke="var(--line)" />
            <XAxis
              {...AXIS}
              type="number"
              dataKey="cost"
              tickFormatter={cost}
              label={{ value: "The target's cost", position: "bottom", offset: -6, ...AXIS.tick }}
            />
            <YAxis {...AXIS} type="number" dataKey="passRate.value" domain={[0, 100]} unit="%" width={44} />
            {series(false, MUTED)}
            {series(true, ACCENT)}
            <Tooltip
              isAnimationActive={false}
              cursor={false}
              content={({ payload }) => payload[0] && <Details {...payload[0].payload} />}
            />
          </ScatterChart>
        </Paper>
      )}
    </Section>
  );
}

function Details({ variant, passRate, cost: spent }: Standing): ReactNode {
  return (
    <Paper withBorder shadow="md" p="xs">
      <Text fw={600}>{variant.name}</Text>
      <Text size="xs" c="dimmed">
        {percent(passRate.value)} ({interval(passRate)}), cost {cost(spent)}
      </Text>
    </Paper>
  );
}
