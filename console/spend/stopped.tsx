import { Alert } from "@mantine/core";
import type { ReactNode } from "react";
import type { RunQuery } from "../generated/graphql.ts";
import { cost } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";

/** Says that a run ran out of money, if it did. */
export function Stopped({ stoppedBy, maxCost }: Pick<RunQuery["run"], "stoppedBy" | "maxCost">): ReactNode {
  if (!stoppedBy) return null;
  return stoppedBy === "BUDGET_EXCEEDED" ? (
    <Alert color="yellow" title="A model's monthly budget stopped this run">
      It has neither passed nor failed. <TextLink to="/spend">Raise the budget</TextLink>, then retry the rest.
    </Alert>
  ) : (
    <Alert color="yellow" title={`Its maximum cost of ${cost(maxCost)} stopped this run`}>
      It has neither passed nor failed. A retry keeps the results that are in, and may spend as much again.
    </Alert>
  );
}
