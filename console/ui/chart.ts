export const ACCENT = "var(--mantine-color-indigo-5)";
export const MUTED = "var(--mantine-color-dimmed)";
export const AXIS = { tickLine: false, axisLine: false, tick: { fill: MUTED as string, fontSize: 11 } } as const;
