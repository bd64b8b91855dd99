import { Box, Group, Paper, Text } from "@mantine/core";
import type { ReactNode } from "react";

export interface Figure {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  color?: string;
}

/** A strip of headline numbers. */
export function Figures({ figures }: { figures: Figure[] }): ReactNode {
  const width = figures.some(({ note }) => note) ? 132 : 82;
  return (
    <Group component="dl" m={0} gap={8} align="stretch">
      {figures.map(({ label, value, note, color }) => (
        <Paper key={label} withBorder flex={`1 1 ${width}px`} px="sm" py="xs">
          <Text component="dt" size="xs" c="dimmed" fw={500}>
            {label}
          </Text>
          <Box component="dd" m={0}>
            <Text size="xl" fw={600} lh={1.4} c={color} className="figure">
              {value}
            </Text>
            {note && (
              <Text size="xs" c="dimmed">
                {note}
              </Text>
            )}
          </Box>
        </Paper>
      ))}
    </Group>
  );
}

/** A count, which takes its colour only when there is something to count. */
export function tally(label: string, amount: number, color?: string): Figure {
  return { label, value: amount.toLocaleString("en"), color: amount > 0 ? color : "dimmed" };
}
