import { mergeSpans } from "../../../engine/traces/merge.ts";
import type { Span } from "../../../engine/traces/span.ts";
import { chunks } from "../../../platform/core/batch.ts";
import { Prisma } from "../../../platform/db/client.ts";
import { type Caller, requireScope, transaction } from "../../workspaces/caller.ts";
import { getWorkspace } from "../../workspaces/workspaces.ts";
import { inThread } from "./in-thread.ts";
import { TRACE_TOO_LARGE } from "./limits.ts";
import { type Arrival, rowOf } from "./row.ts";
import type { Export, Rejection } from "./worker.ts";

/** Each of them may be as large as a trace can be. */
const MERGES_PER_TRANSACTION = 25;

const COLUMNS = Prisma.raw(
  "spans, is_conversation, is_finished, service, thread_id, user_id, input, output, error, started_at",
);

/** Resolves once the spans are committed. Receiving any of them again, after a failure or not, does no harm. */
export async function receiveSpans(caller: Caller, sent: Export): Promise<Rejection[]> {
  requireScope(caller, "trace:send");
  const { redactionPatterns } = await getWorkspace(caller);
  const { arrivals, rejections } = await inThread("read", sent, redactionPatterns);
  const inserted = await insertNew(caller, arrivals);
  const late = arrivals.filter(({ traceId }) => !inserted.has(traceId));
  for (const some of chunks(late, MERGES_PER_TRANSACTION)) {
    rejections.push(...(await transaction(caller, (caller) => mergeLate(caller, some))));
  }
  return rejections;
}

/** Both statements take traces in the order of their ids, so that two requests cannot wait for each other. */
async function insertNew({ db, app, workspaceId }: Caller, arrivals: Arrival[]): Promise<Set<string>> {
  if (arrivals.length === 0) return new Set();
  const inserted = await db.$queryRaw<{ traceId: string }[]>`
    insert into traces (id, workspace_id, trace_id, received_at, ${COLUMNS})
    select id, ${workspaceId}::uuid, trace_id, ${app.now()}::timestamptz, ${COLUMNS}
    from ${asTable(arrivals.map(({ row }) => row))} order by trace_id
    on conflict (workspace_id, trace_id) do nothing
    returning trace_id as "traceId"`;
  return new Set(inserted.map(({ traceId }) => traceId));
}

async function mergeLate({ db, app, workspaceId }: Caller, arrivals: Arrival[]): Promise<Rejection[]> {
  const stored = await db.$queryRaw<{ id: string; traceId: string; spans: Span[] }[]>`
    select id, trace_id as "traceId", spans from traces
    where workspace_id = ${workspaceId}::uuid and trace_id = any(${arrivals.map(({ traceId }) => traceId)}::text[])
      and not is_deleted
    order by trace_id for no key update`;
  const rows: string[] = [];
  const rejections: Rejection[] = [];
  for (const { traceId, spanCount, row } of arrivals) {
    const known = stored.find((trace) => trace.traceId === traceId);
    // It has been deleted, and must stay so.
    if (!known) continue;
    const spans = mergeSpans(known.spans, JSON.parse(row).spans);
    if (spans.length === known.spans.length) continue;
    const merged = rowOf(known.id, traceId, spans);
    if (merged) rows.push(merged);
    else rejections.push({ spanCount, reason: TRACE_TOO_LARGE });
  }
  await db.$executeRaw`
    update traces set received_at = ${app.now()}::timestamptz, (${COLUMNS}) = (select ${COLUMNS} from (select arrived.*) as columns)
    from ${asTable(rows)} as arrived where traces.id = arrived.id`;
  return rejections;
}

function asTable(rows: string[]): Prisma.Sql {
  return Prisma.sql`json_populate_recordset(null::traces, ${`[${rows.join()}]`}::json)`;
}
