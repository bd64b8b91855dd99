import { Alert } from "@mantine/core";
import type { ReactNode } from "react";
import type { RunQuery } from "../generated/graphql.ts";
import { count } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { colorOf } from "../ui/status.tsx";

/** Explains a verdict that does not follow from the pass rate and the threshold alone. */
export function VerdictNote({ status, summary, counts, stoppedBy }: RunQuery["run"]): ReactNode {
  if (!summary || stoppedBy || (status !== "FAILED" && status !== "ERRORED")) return null;
  const [outcome, misses] =
    status === "FAILED" ? ["failed", summary.mustPassFailed] : ["errored", summary.mustPassErrored];
  if (status === "FAILED" && misses === 0) return null;
  return (
    <Alert color={colorOf(status)} py="xs">
      {misses > 0
        ? `${count(misses, "result")} of a must-pass case ${outcome}, so the run cannot pass, whatever its pass rate.`
        : `${count(counts.errored, "result")} could not be judged, which leaves it open whether the run would have passed.`}{" "}
      <TextLink to={{ search: `show=${outcome}${misses > 0 ? "&must-pass=only" : ""}` }}>Show which</TextLink>
    </Alert>
  );
}
