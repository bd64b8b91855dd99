import { ApiError, type Client } from "../client/client.ts";
import { graphql } from "../generated/index.ts";
import type { Labels } from "./command.ts";

const BY_ID = graphql(`query BaselineById($id: ID!) { run(id: $id) { id status } }`);
const BY_LABELS = graphql(`
  query BaselineByLabels($name: String!, $labels: JSON!) {
    runs(name: $name, labels: $labels, statuses: [PASSED, FAILED], first: 1) { nodes { id } }
  }
`);

/** The id of the run to compare with: the given one if it has ended, or the suite's newest that reached a verdict. */
export async function findBaseline(client: Client, name: string, wanted: string | Labels): Promise<string | undefined> {
  if (typeof wanted !== "string") return (await client.request(BY_LABELS, { name, labels: wanted })).runs.nodes[0]?.id;
  try {
    const { run } = await client.request(BY_ID, { id: wanted });
    return run.status === "RUNNING" ? undefined : run.id;
  } catch (error) {
    if (error instanceof ApiError && error.code === "NOT_FOUND") return undefined;
    throw error;
  }
}

export function noBaseline(name: string, wanted: string | Labels): string {
  if (typeof wanted === "string") return `No baseline: this workspace has no finished run ${wanted}.`;
  const labels = Object.entries(wanted).map((pair) => pair.join("="));
  return `No baseline: no run of "${name}" with ${labels.join(" and ")} has passed or failed. Make one with --label ${labels.join(" --label ")}.`;
}
