import { z } from "zod";
import { invalidField } from "../../platform/core/errors.ts";
import { id, name, optionalText, parse, withDefault } from "../../platform/core/input.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import { found, type QueueItem, type ReviewQueue, referenced } from "../../platform/db/client.ts";
import { type Page, paged } from "../../platform/db/page.ts";
import { findRun } from "../results/runs/runs.ts";
import { authorship, type Caller, requireScope, transaction } from "../workspaces/caller.ts";

const queueInput = z.strictObject({
  name,
  instructions: optionalText,
  size: withDefault(z.int().min(1).max(LIMITS.listLength), 50),
  runId: id.nullish(),
  service: name.nullish(),
  monitorId: id.nullish(),
});

type Source = Pick<z.output<typeof queueInput>, "size" | "runId" | "service" | "monitorId">;
type Sampled = Partial<Pick<QueueItem, "caseRunId" | "traceId">>[];

/** Draws the sample once, at random and in random order, so that any part of it that gets labelled is a fair one. */
export async function createReviewQueue(caller: Caller, input: unknown): Promise<ReviewQueue> {
  requireScope(caller, "review:write", "run:read");
  const { name, instructions, ...source } = parse(queueInput, input);
  if ([source.runId, source.service, source.monitorId].filter(Boolean).length !== 1) {
    throw invalidField("runId", "Name one run, one service or one monitor to take the sample from.");
  }
  return transaction(caller, async (caller) => {
    const { db, app, workspaceId } = caller;
    const data = await (source.runId ? sampleResults(caller, source.runId, source.size) : sampleTraces(caller, source));
    const about = { workspaceId, name, instructions, ...authorship(caller), createdAt: app.now() };
    return db.reviewQueue.create({ data: { ...about, items: { createMany: { data } } } });
  });
}

/** One trial of each case, since its trials would be near copies of each other. */
async function sampleResults(caller: Caller, runId: string, size: number): Promise<Sampled> {
  const run = await referenced("runId", findRun(caller, runId));
  if (run.trigger === "PAIRWISE") throw invalidField("runId", "This is a pairwise judging. Name one of its two runs.");
  if (run.status === "RUNNING") throw invalidField("runId", "This run has not finished. Take the sample once it has.");
  const sample = await caller.db.$queryRaw<Sampled>`
    select id as "caseRunId" from case_runs where id in (
      select distinct on (key) id from case_runs
      where run_id = ${run.id}::uuid and answer is not null and status <> 'CANCELLED' order by key, random())
    order by random() limit ${size} for key share`;
  if (sample.length === 0) throw invalidField("runId", "This run has no answers to review.");
  return sample;
}

async function sampleTraces(caller: Caller, { service = null, monitorId = null, size }: Source): Promise<Sampled> {
  requireScope(caller, "trace:read");
  const { db, workspaceId } = caller;
  if (monitorId) {
    const lookUp = () => db.monitor.findFirst({ where: { id: monitorId, workspaceId } });
    await referenced("monitorId", found("monitor", monitorId, lookUp));
  }
  const sample = await db.$queryRaw<Sampled>`
    select id as "traceId" from traces
    where workspace_id = ${workspaceId}::uuid and is_conversation and output is not null
      and (service = ${service} or id in (
        select trace_id from trace_checks where monitor_id = ${monitorId}::uuid and status in ('PASSED', 'FAILED')))
    order by random() limit ${size} for key share`;
  if (sample.length > 0) return sample;
  if (monitorId) throw invalidField("monitorId", "This monitor has not passed or failed any trace yet.");
  throw invalidField("service", "No trace of this service has an answer to review.");
}

export async function listReviewQueues(caller: Caller, page: Page): Promise<ReviewQueue[]> {
  requireScope(caller, "review:read");
  return caller.db.reviewQueue.findMany(paged({ workspaceId: caller.workspaceId }, "newestFirst", page));
}

export async function getReviewQueue(caller: Caller, id: string): Promise<ReviewQueue> {
  requireScope(caller, "review:read");
  const { db, workspaceId } = caller;
  return found("review queue", id, () => db.reviewQueue.findFirst({ where: { id, workspaceId } }));
}

/** The reviews that were given in it stay with their results and traces. */
export async function deleteReviewQueue(caller: Caller, id: string): Promise<void> {
  requireScope(caller, "review:write", "run:read");
  await getReviewQueue(caller, id);
  await caller.db.reviewQueue.deleteMany({ where: { id } });
}
