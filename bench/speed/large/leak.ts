import { fileURLToPath } from "node:url";
import { inTemporaryFolder } from "../process.ts";
import { runAll, withProcess } from "../proofrun.ts";
import { atMost, type Workload } from "../workload.ts";
import { addPlainAgent } from "./agents.ts";
import { GOAL_MIB } from "./memory.ts";

const PLUGIN = fileURLToPath(new URL("leaking-plugin.mjs", import.meta.url));
const SIZES = "query ($id: ID!) { run(id: $id) { caseRuns(first: 1000) { nodes { scores { details } } } } }";

/** 1,000 scores by a plugin that leaks 4 MiB in each, on default settings. All of them must pass. */
export const leakingPlugin: Workload = (standIn) =>
  inTemporaryFolder((dataDir) =>
    withProcess(
      ["serve"],
      dataDir,
      async ({ api, peakMib }) => {
        const id = await runAll(api, await addPlainAgent(api, standIn.url(0).replace(/\/v1$/, ""), 1000, "Leaking"));
        const results: { scores: { details: number }[] }[] = (await api.graphql(SIZES, { id })).run.caseRuns.nodes;
        const sizes = results.flatMap(({ scores }) => scores.map(({ details }) => details));
        return [
          atMost(GOAL_MIB, "Peak memory beside a plugin that leaks 4 GB", peakMib(), "MiB"),
          atMost(GOAL_MIB, "The largest of that plugin's processes", Math.max(...sizes), "MiB"),
        ];
      },
      { PROOFRUN_PLUGINS: PLUGIN },
    ),
  );
