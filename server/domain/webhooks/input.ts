import { z } from "zod";
import { httpUrl, id, list, name, withDefault } from "../../platform/core/input.ts";
import { RunTrigger } from "../../platform/db/generated/prisma/enums.ts";

const event = z.enum([
  "RUN_FINISHED",
  "RUN_FAILED",
  "CANARY_DECIDED",
  "BUDGET_WARNING",
  "BUDGET_EXCEEDED",
  "MONITOR_FELL",
]);

export const webhookInput = z.strictObject({
  name,
  url: httpUrl,
  events: withDefault(z.array(event).min(1).max(100), ["RUN_FAILED", "CANARY_DECIDED"]),
  suiteIds: list(id),
  triggers: list(z.enum(RunTrigger), 100),
  enabled: withDefault(z.boolean(), true),
});

export type WebhookFields = z.output<typeof webhookInput>;
