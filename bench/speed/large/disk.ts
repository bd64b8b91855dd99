import { type Proofrun, runAll, withNewServer } from "../proofrun.ts";
import { atMost, plain, type Workload } from "../workload.ts";
import { withRagAgent, withToolAgent } from "./agents.ts";
import { storedBytes } from "./database.ts";

const CASES = 500;

/** What a first run of large cases adds to the database, and what each later one does. */
export const disk: Workload = async () => {
  const agent = await withNewServer((server) => withToolAgent(server.api, CASES, (id) => growth(server, id)));
  const rag = await withNewServer((server) => withRagAgent(server.api, CASES, (id) => growth(server, id)));
  return [
    plain("Disk for an agent case run, the first time", agent.first, "KB"),
    atMost(29, "Disk for an agent case run, repeated", agent.repeated, "KB"),
    plain("Disk for a RAG case run, the first time", rag.first, "KB"),
    atMost(7.7, "Disk for a RAG case run, repeated", rag.repeated, "KB"),
  ];
};

async function growth({ api, dataDir }: Proofrun, targetId: string): Promise<{ first: number; repeated: number }> {
  async function perCaseRun(): Promise<number> {
    const before = await storedBytes(dataDir);
    await runAll(api, targetId);
    return ((await storedBytes(dataDir)) - before) / CASES / 1000;
  }
  return { first: await perCaseRun(), repeated: await perCaseRun() };
}
