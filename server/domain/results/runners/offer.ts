import { v5 as uuidFrom } from "uuid";
import { z } from "zod";
import { addressOf, addressOfAgent, signatureOf } from "../../../engine/generation/code-agent.ts";
import { codeAgentsOf } from "../../../engine/generation/inspect.ts";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import { concurrency, id, list, name, withDefault } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { grants } from "../../workspaces/scopes.ts";
import { planOf } from "../runs/plan.ts";
import { findRun } from "../runs/runs.ts";

const offeredAgent = z.strictObject({
  targetId: withDefault(id.nullable(), null),
  signature: name,
  revision: withDefault(name.nullable(), null),
  concurrency,
});

/** All that a runner is, sent with each request for work, so that a server keeps nothing that it could lose. */
export const offerInput = z.strictObject({
  runner: name,
  runId: withDefault(id.nullable(), null),
  agents: z.array(offeredAgent).min(1).max(LIMITS.resolvedParts),
  holding: list(name, LIMITS.jsonWidth),
});

export type Offer = z.output<typeof offerInput>;

export function requireRunnerScope(caller: Caller): void {
  if (!grants(caller.scopes, "target:write")) requireScope(caller, "run:write");
}

/** The author is part of the id, so nobody else can answer or give up a runner's calls. */
export function runnerIdOf({ workspaceId, authorId }: Caller, runner: string): string {
  return uuidFrom(JSON.stringify([workspaceId, authorId, runner]), uuidFrom.URL);
}

/** For each agent on offer, the addresses of the calls that this caller may take with it. */
export async function addressesFor(caller: Caller, { runId, agents }: Offer): Promise<string[][]> {
  if (runId) return inOwnRun(caller, runId, agents);
  requireScope(caller, "target:write");
  const addresses: string[][] = [];
  for (const { targetId, signature, revision } of agents) {
    if (!targetId) throw invalidField(`agents.${addresses.length}.targetId`, "Required, unless there is a runId.");
    const { id, lineageId } = await findTarget(caller, targetId);
    // Promotion copies a target with its revision, so the same code serves every copy.
    const copies = lineageId
      ? await caller.db.target.findMany({ where: { lineageId }, select: { id: true } })
      : [{ id }];
    addresses.push(copies.map((copy) => addressOf(copy.id, signature, revision)));
  }
  return addresses;
}

/** Answers for a stored target become its evidence, so they take the right to change it, whoever's run it is. */
async function inOwnRun(caller: Caller, runId: string, agents: Offer["agents"]): Promise<string[][]> {
  requireScope(caller, "run:write");
  const run = await findRun(caller, runId);
  if (run.trigger !== "FILE" || run.authorId !== caller.authorId) {
    throw new Refusal("FORBIDDEN", "A runner can serve a run only if its own token started it, from a file.");
  }
  const isPublished = run.suiteId !== null;
  if (isPublished) requireScope(caller, "target:write");

  const planned = codeAgentsOf(planOf(run).target);
  const stored = await caller.db.target.findMany({
    where: { id: { in: planned.map(({ id }) => id) } },
    select: { id: true },
  });
  return agents.map(({ signature, revision }) =>
    planned
      .filter((agent) => signatureOf(agent.code) === signature)
      .filter((agent) => !stored.some(({ id }) => id === agent.id) || (isPublished && agent.revision === revision))
      .map(addressOfAgent),
  );
}
