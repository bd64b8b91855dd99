import assert from "node:assert/strict";
import { summarise } from "../../../server/domain/results/runs/summary.ts";
import { createPrisma } from "../../../server/platform/db/client.ts";
import { runAll, withNewServer } from "../proofrun.ts";
import { atMost, median, timed, type Workload } from "../workload.ts";
import { RAG_CASES, REAL_RAG_CASES, withRagAgent } from "./agents.ts";
import { multiplyRun, withDatabase } from "./database.ts";

const COMPARISON = `query ($baseline: ID!, $candidate: ID!) {
  compareRuns(baselineId: $baseline, candidateId: $candidate) { metrics { pairedCount change { value } } }
}`;

/** Adding up 20,000 RAG case runs, as the end of a run does, and comparing two such runs metric by metric. */
export const reports: Workload = () =>
  withNewServer(({ api, dataDir }) =>
    withRagAgent(api, REAL_RAG_CASES, async (targetId) => {
      const runs = { baseline: await runAll(api, targetId), candidate: await runAll(api, targetId) };
      for (const id of Object.values(runs)) await multiplyRun(dataDir, id, RAG_CASES / REAL_RAG_CASES);
      const summaryS = await withDatabase(dataDir, async (pool) => {
        await pool.query("checkpoint");
        const db = createPrisma(pool);
        const run = await db.run.findUniqueOrThrow({ where: { id: runs.candidate } });
        return median(5, () => timed(async () => assert.equal((await summarise(db, run)).caseCount, RAG_CASES)));
      });
      const compare = async () =>
        assert.equal((await api.graphql(COMPARISON, runs)).compareRuns.metrics[0].pairedCount, RAG_CASES);
      return [
        atMost(1.5, "The summary of 20,000 RAG case runs", summaryS, "s"),
        atMost(1.5, "A comparison of two such runs, with metrics", await median(5, () => timed(compare)), "s"),
      ];
    }),
  );
