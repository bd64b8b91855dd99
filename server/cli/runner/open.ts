import { openAgent } from "../../runner/agents/open.ts";
import type { LocalAgent } from "../../runner/agents/types.ts";
import type { FileAgent } from "./file-agents.ts";

export type OpenedAgent = FileAgent & { local: LocalAgent };

/** Loads and probes a file's agents, lends them to `work`, and ends their processes however that ends. */
export async function withAgents<T>(
  agents: FileAgent[],
  signal: AbortSignal,
  work: (opened: OpenedAgent[]) => Promise<T>,
): Promise<T> {
  const opening = agents.map(async (agent) => ({ ...agent, local: await openAgent(agent.spec, signal) }));
  try {
    return await work(await Promise.all(opening));
  } finally {
    await Promise.allSettled(opening.map(async (agent) => (await agent).local.close()));
  }
}
