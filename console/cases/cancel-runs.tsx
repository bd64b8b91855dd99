import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { graphql } from "../generated/index.ts";
import { CancelRun } from "../runs/run-actions.tsx";
import { ActionButton } from "../ui/actions.tsx";
import { count } from "../ui/format.ts";
import type { Owner } from "./owner.ts";

const RunsUnderWay = graphql(`
  query RunsUnderWay($targetId: ID, $suiteId: ID) {
    runs(targetId: $targetId, suiteId: $suiteId, statuses: [RUNNING]) { nodes { id suiteId trigger } }
  }
`);

/** Stops the runs of an owner's cases. A canary's runs are left alone, since withdrawing its version stops those. */
export function CancelRuns({ owner }: { owner: Owner }): ReactNode {
  const runs = (useData(RunsUnderWay, owner).data?.runs.nodes ?? []).filter(
    ({ suiteId, trigger }) => trigger !== "CANARY" && ("suiteId" in owner || !suiteId),
  );
  if (runs.length === 0) return null;
  return (
    <ActionButton variant="default" action={() => Promise.all(runs.map(({ id }) => mutate(CancelRun, { id })))}>
      Cancel {runs.length === 1 ? "the run" : count(runs.length, "run")}
    </ActionButton>
  );
}
