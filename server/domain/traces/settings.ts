import { z } from "zod";
import { compilePattern } from "../../engine/traces/redact.ts";
import { withoutConflict } from "../../platform/core/edit-token.ts";
import { messageOf } from "../../platform/core/errors.ts";
import { list, parse, patched, withDefault } from "../../platform/core/input.ts";
import { type Caller, requireScope, withExclusiveLock } from "../workspaces/caller.ts";
import { getWorkspace } from "../workspaces/workspaces.ts";

const pattern = z
  .string()
  .min(1)
  .max(1000)
  .superRefine((source, context) => {
    try {
      compilePattern(source);
    } catch (error) {
      context.addIssue(`${messageOf(error)}.`);
    }
  });

const settingsInput = z.strictObject({
  redactionPatterns: list(pattern, 100),
  retentionDays: withDefault(z.int().min(1).max(36_500), 30),
});

export type TraceSettings = z.output<typeof settingsInput>;

export async function getTraceSettings(caller: Caller): Promise<TraceSettings> {
  requireScope(caller, "trace:read");
  const { redactionPatterns, traceRetentionDays } = await getWorkspace(caller);
  return { redactionPatterns, retentionDays: traceRetentionDays };
}

/** New patterns apply to what arrives from then on. */
export async function updateTraceSettings(caller: Caller, input: object): Promise<TraceSettings> {
  requireScope(caller, "trace:write");
  return withExclusiveLock(caller, async (caller) => {
    const current = await getTraceSettings(caller);
    const settings = parse(settingsInput, patched(current, withoutConflict(current, input)));
    const data = { redactionPatterns: settings.redactionPatterns, traceRetentionDays: settings.retentionDays };
    await caller.db.workspace.update({ where: { id: caller.workspaceId }, data });
    return settings;
  });
}
