import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { parse } from "../../platform/core/input.ts";
import { type AuditEntry, columnDecoder, toColumn } from "../../platform/db/client.ts";
import { type Page, paged } from "../../platform/db/page.ts";
import { authorship, type Caller, requireScope } from "./caller.ts";

export const AUDITED = ["suite", "case", "target", "model", "webhook", "token", "member"] as const;

type Editable = "suite" | "case" | "target" | "model" | "webhook";

export type AuditAction =
  | `${Editable}.${"created" | "updated" | "deleted"}`
  | "case.replaced"
  | "target.made_live"
  | `token.${"created" | "revoked"}`
  | `member.${"invited" | "joined" | "updated" | "password_changed" | "signed_out" | "removed"}`;

export interface AuditChange {
  field: string;
  before: unknown;
  after: unknown;
}

const filterInput = z.object({ kind: z.enum(AUDITED).nullish() });

const decodeChanges = columnDecoder<AuditChange[]>();

export function changesOf(entry: AuditEntry): AuditChange[] {
  return decodeChanges(entry.changes);
}

/** Call it in the transaction that makes the change, so that neither is stored without the other. */
export async function audit(
  caller: Caller,
  action: AuditAction,
  { id, name }: { id: string; name: string },
  changes: AuditChange[] = [],
): Promise<void> {
  if (action.endsWith(".updated") && changes.length === 0) return;
  const { db, app, workspaceId } = caller;
  const what = { action, subjectId: id, subjectName: name, changes: toColumn(changes) };
  await db.auditEntry.create({ data: { workspaceId, ...authorship(caller), ...what, createdAt: app.now() } });
}

/** Records how a row was edited, or made if there is no `before`, and hands it back. */
export async function audited<Row extends { id: string; name: string; secrets?: string | null }>(
  caller: Caller,
  kind: Editable,
  before: Row | null,
  after: Row,
): Promise<Row> {
  const secrets = changeOfSecrets(caller, before?.secrets ?? null, after.secrets ?? null);
  await audit(caller, `${kind}.${before ? "updated" : "created"}`, after, [
    ...changesBetween(before ?? {}, after),
    ...secrets,
  ]);
  return after;
}

/** Columns that say nothing about a change, or that must never be copied. */
const UNRECORDED = ["id", "workspaceId", "createdAt", "updatedAt", "fingerprint", "secrets"];

/** The fields in which two states of a row differ. A new row's earlier state is `{}`. */
export function changesBetween(earlier: object, later: object): AuditChange[] {
  return Object.entries(later)
    .map(([field, after]) => ({ field, before: Reflect.get(earlier, field) ?? null, after: after ?? null }))
    .filter(({ field, before, after }) => !UNRECORDED.includes(field) && !isDeepStrictEqual(before, after))
    .map(({ field, before, after }) => ({ field, before: unlessLong(before), after: unlessLong(after) }));
}

/** A case can hold megabytes, and the log is never trimmed. */
function unlessLong(value: unknown): unknown {
  return JSON.stringify(value).length > 2000 ? "(too long to record)" : value;
}

/** Says that credentials changed, and nothing of what they were or are. */
function changeOfSecrets({ app }: Caller, before: string | null, after: string | null): AuditChange[] {
  try {
    const opened = (sealed: string | null) => sealed && app.vault.open(sealed);
    if (before === after || isDeepStrictEqual(opened(before), opened(after))) return [];
  } catch {
    // The old ones were sealed with a key that has been lost, which is why they are being entered again.
  }
  return [{ field: "credentials", before: before && "(hidden)", after: after && "(new, hidden)" }];
}

/** Newest first. It quotes the settings of all that it covers, so it takes the right to read them. */
export async function listAuditLog(caller: Caller, filter: unknown, page: Page): Promise<AuditEntry[]> {
  requireScope(caller, "token:read", "eval_suite:read", "test_case:read", "target:read", "model:read", "webhook:read");
  const { kind } = parse(filterInput, filter);
  const where = { workspaceId: caller.workspaceId, action: kind ? { startsWith: `${kind}.` } : undefined };
  return caller.db.auditEntry.findMany(paged(where, "newestFirst", page));
}
