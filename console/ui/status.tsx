import { Badge, Loader } from "@mantine/core";
import type { ReactNode } from "react";
import { words } from "./format.ts";

/** Violet is "could not tell", which is kept apart from the red of a failure everywhere. */
const STATUSES = {
  green: ["PASSED", "PASSING", "FIXED", "IMPROVED", "LIVE", "DELIVERED", "WIN", "CANDIDATE_PREFERRED"],
  red: ["FAILED", "FAILING", "REGRESSED", "BROKEN", "BLOCKED", "LOSS", "BASELINE_PREFERRED"],
  violet: ["ERRORED", "INCONCLUSIVE", "UNCLEAR", "UNDECIDED"],
  yellow: ["RETRYING", "STALE"],
  blue: ["RUNNING", "TESTING"],
};

export function colorOf(status: string): string {
  return Object.entries(STATUSES).find(([, statuses]) => statuses.includes(status))?.[0] ?? "gray";
}

export function Status({ status }: { status: string }): ReactNode {
  const spinner = status === "RUNNING" && <Loader size={10} color="currentColor" />;
  return (
    <Badge color={colorOf(status)} leftSection={spinner}>
      {words(status)}
    </Badge>
  );
}

/** A neutral label, such as a tag. */
export function Tag({ children }: { children: ReactNode }): ReactNode {
  return (
    <Badge variant="default" c="dimmed">
      {children}
    </Badge>
  );
}
