import { z } from "zod";
import { asName } from "../../engine/otlp/read.ts";
import { hiddenId } from "../../engine/traces/redact.ts";
import type { Span } from "../../engine/traces/span.ts";
import { invalidField, notFound } from "../../platform/core/errors.ts";
import { id, parse, text } from "../../platform/core/input.ts";
import { columnDecoder, type Db, found, type Prisma, type Trace } from "../../platform/db/client.ts";
import { nameContains, type Page, paged } from "../../platform/db/page.ts";
import { type Caller, requireScope, transaction } from "../workspaces/caller.ts";

/** A trace without its spans, which can be large. `spansOf` reads those. */
export type TraceRow = Omit<Trace, "spans">;

export const OTEL_TRACE_ID: RegExp = /^[0-9a-f]{32}$/i;

const WITHOUT_SPANS = { spans: true } as const;

const filterInput = z.object({
  service: text.nullish(),
  threadId: text.nullish(),
  userId: text.nullish(),
  thumbs: z.enum(["UP", "DOWN"]).nullish(),
  monitorId: id.nullish(),
  checked: z.enum(["PASSED", "FAILED", "ERRORED"]).nullish(),
  search: text.nullish(),
});

const deletionInput = z.strictObject({
  id: id.nullish(),
  threadId: text.min(1).nullish(),
  userId: text.min(1).nullish(),
});

const decodeSpans = columnDecoder<Span[]>();

export async function listTraces(caller: Caller, filter: unknown, page: Page): Promise<TraceRow[]> {
  requireScope(caller, "trace:read");
  const { service, thumbs, monitorId, checked, search, ...owner } = parse(filterInput, filter);
  const { db, workspaceId } = caller;
  if (monitorId)
    await found("monitor", monitorId, () => db.monitor.findFirst({ where: { id: monitorId, workspaceId } }));
  const { name: contains } = nameContains(search);
  const check = { monitorId: monitorId ?? undefined, status: checked ?? { not: "RUNNING" as const } };
  const where: Prisma.TraceWhereInput = {
    workspaceId,
    isConversation: true,
    service: service ?? undefined,
    thumbs: thumbs ?? undefined,
    ...ownedBy(owner),
    ...((monitorId || checked) && { checks: { some: check } }),
    ...(contains && { OR: [{ input: contains }, { output: contains }] }),
  };
  return db.trace.findMany({ ...paged(where, "newestFirst", page), omit: WITHOUT_SPANS });
}

export async function getTrace(caller: Caller, id: string): Promise<TraceRow> {
  requireScope(caller, "trace:read");
  return findTrace(caller, id);
}

/** By its own id, or by the one that OpenTelemetry gave it. */
export async function findTrace({ db, workspaceId }: Caller, id: string): Promise<TraceRow> {
  const first = (key: Prisma.TraceWhereInput) =>
    db.trace.findFirst({ where: { ...key, workspaceId, isConversation: true }, omit: WITHOUT_SPANS });
  if (!OTEL_TRACE_ID.test(id)) return found("trace", id, () => first({ id }));
  return (await first({ traceId: id.toLowerCase() })) ?? Promise.reject(notFound("trace"));
}

/** In the order of `traces`. One that has just been deleted has none. */
export async function spansOf(db: Db, traces: readonly Pick<Trace, "id">[]): Promise<Span[][]> {
  const rows = await db.trace.findMany({
    where: { id: { in: traces.map(({ id }) => id) } },
    select: { id: true, spans: true },
  });
  const byId = new Map(rows.map(({ id, spans }) => [id, decodeSpans(spans)]));
  return traces.map(({ id }) => byId.get(id) ?? []);
}

/** The services that have traces, in alphabetical order. */
export async function listServices(caller: Caller): Promise<string[]> {
  requireScope(caller, "trace:read");
  return findServices(caller.db, caller.workspaceId);
}

export async function findServices(db: Db, workspaceId: string): Promise<string[]> {
  // Steps from service to service along the index, however many traces each one has.
  const services = await db.$queryRaw<{ service: string }[]>`
    with recursive seen as (
      select '' as service
      union all
      select (select min(service) from traces where workspace_id = ${workspaceId}::uuid and service > seen.service)
      from seen where service is not null
    )
    select service from seen where service <> ''`;
  return services.map(({ service }) => service);
}

/** Deletes one trace, a thread's or a user's, with their thumbs, scores and reviews. Returns how many it deleted. */
export async function deleteTraces(caller: Caller, input: unknown): Promise<number> {
  requireScope(caller, "trace:write");
  const { id, ...owner } = parse(deletionInput, input);
  if ([id, owner.threadId, owner.userId].filter(Boolean).length !== 1) {
    throw invalidField("userId", "Name one trace, one thread or one user.");
  }
  const which = id ? { id: (await findTrace(caller, id)).id } : ownedBy(owner);
  return transaction(caller, async ({ db, app, workspaceId }) => {
    const doomed = await db.trace.findMany({ where: { workspaceId, ...which }, select: { id: true } });
    const deleted = await db.$queryRaw<{ traceId: string }[]>`
      delete from traces where id = any(${doomed.map(({ id }) => id)}::uuid[]) returning trace_id as "traceId"`;
    // Having no service, these marks are deleted in their turn after a day.
    const mark = { workspaceId, isDeleted: true, spans: [], startedAt: app.now(), receivedAt: app.now() };
    await db.trace.createMany({ data: deleted.map(({ traceId }) => ({ ...mark, traceId })) });
    return deleted.length;
  });
}

/** An id that a redaction pattern matched is stored as a digest. */
function ownedBy({ threadId, userId }: { threadId?: string | null; userId?: string | null }): Prisma.TraceWhereInput {
  const either = (id: string | null | undefined) =>
    id == null ? undefined : { in: [asName(id), hiddenId(asName(id))] };
  return { threadId: either(threadId), userId: either(userId) };
}
