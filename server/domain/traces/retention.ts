import type { App } from "../app.ts";
import { findServices } from "./traces.ts";

const DAY_MS = 86_400_000;
const ROWS_PER_STATEMENT = 5000;

/** Deletes the traces that are past their workspace's retention period, and returns how many. */
export async function deleteOldTraces(app: App, stopping?: AbortSignal): Promise<number> {
  const { prisma } = app;
  let total = 0;
  for (const { id, traceRetentionDays } of await prisma.workspace.findMany()) {
    for (const service of ["", ...(await findServices(prisma, id))]) {
      // A row with no service has waited in vain for the spans that would make it a conversation.
      const cutoff = new Date(app.now().getTime() - (service ? traceRetentionDays : 1) * DAY_MS);
      for (let deleted = ROWS_PER_STATEMENT; deleted === ROWS_PER_STATEMENT && !stopping?.aborted; total += deleted) {
        deleted = await prisma.$executeRaw`
          delete from traces where id in (
            select id from traces where workspace_id = ${id}::uuid and service = ${service} and received_at < ${cutoff}
            limit ${ROWS_PER_STATEMENT} for update skip locked)`;
      }
    }
  }
  return total;
}
