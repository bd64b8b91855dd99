import type { Experiment } from "../../../platform/db/client.ts";
import { findExperiment, variantsOf } from "../../results/experiments/experiments.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { cancelRun } from "./stop.ts";

export async function cancelExperiment(caller: Caller, id: string): Promise<Experiment> {
  requireScope(caller, "run:write");
  const experiment = await findExperiment(caller, id);
  for (const { runId } of await variantsOf(caller.db, experiment)) await cancelRun(caller, runId);
  return experiment;
}
