import type { ReactNode } from "react";
import { count } from "../ui/format.ts";
import { Status, Tag } from "../ui/status.tsx";

/** Stands where a run has its verdict, since one green "Passed" would speak for the variants that failed too. */
export function VariantTally({ variants }: { variants: { run: { status: string } }[] }): ReactNode {
  const statuses = variants.map(({ run }) => run.status);
  if (statuses.includes("RUNNING")) return <Status status="RUNNING" />;
  return <Tag>{`${count(statuses.filter((status) => status === "PASSED").length)} of ${statuses.length} passed`}</Tag>;
}
