import type { Canary, Db, Run, RunTrigger, WebhookEvent } from "../../platform/db/client.ts";
import type { App } from "../app.ts";
import { findTarget } from "../catalog/targets/targets.ts";
import { findVersion } from "../catalog/targets/versions.ts";
import { isVariant } from "../results/runs/plan.ts";
import type { Caller } from "../workspaces/caller.ts";
import { queueAttempt } from "./deliver.ts";
import { bodyOf, canaryMessage, type Message, runMessage } from "./messages.ts";

interface Occasion {
  workspaceId: string;
  events: WebhookEvent[];
  suiteId: string | null;
  /** Null passes every webhook's filter on triggers. */
  trigger: RunTrigger | null;
  message(): Message | Promise<Message>;
}

/** Call it in the transaction that ends the run, so that the deliveries exist exactly if the verdict does. */
export async function notifyOfRun(app: App, db: Db, run: Run): Promise<void> {
  const { workspaceId, suiteId, trigger, status } = run;
  if (trigger === "PAIRWISE") return;
  const events: WebhookEvent[] = ["RUN_FINISHED"];
  // An experiment is there to find which variants fail, so one that does is no cause for alarm.
  if ((status === "FAILED" || status === "ERRORED") && !isVariant(run)) events.push("RUN_FAILED");
  return notify(app, db, { workspaceId, events, suiteId, trigger, message: () => runMessage(run) });
}

/** Call it in the transaction that decides the canary, once its candidate has been dealt with. */
export function notifyOfCanary(caller: Caller, canary: Canary): Promise<void> {
  const { app, db, workspaceId } = caller;
  const message = async () => {
    const candidate = await db.candidate.findUniqueOrThrow({ where: { id: canary.candidateId } });
    return canaryMessage(canary, {
      ...candidate,
      target: await findTarget(caller, candidate.targetId),
      version: await findVersion(caller, candidate.versionId),
      baselineVersion: await findVersion(caller, candidate.baselineVersionId),
    });
  };
  return notify(app, db, { workspaceId, events: ["CANARY_DECIDED"], suiteId: canary.suiteId, trigger: null, message });
}

/** Costs one query when nobody listens. */
export async function notify(
  app: App,
  db: Db,
  { workspaceId, events, suiteId, trigger, message }: Occasion,
): Promise<void> {
  // The lock keeps a webhook from being deleted before its delivery is stored, which would fail the transaction.
  const listeners = await db.$queryRaw<{ webhookId: string; event: WebhookEvent }[]>`
    select id as "webhookId", event from webhooks, unnest(${events}::text[]) as event
    where workspace_id = ${workspaceId}::uuid and enabled and event = any(events::text[])
      and (suite_ids = '{}' or ${suiteId}::uuid = any(suite_ids))
      and (triggers = '{}' or ${trigger}::text is null or ${trigger}::text = any(triggers::text[]))
    for key share of webhooks`;
  if (listeners.length === 0) return;
  const said = await message();
  const now = app.now();
  const deliveries = await db.webhookDelivery.createManyAndReturn({
    data: listeners.map((to) => ({ ...to, body: bodyOf(app, to.event, said), createdAt: now, nextAttemptAt: now })),
  });
  for (const delivery of deliveries) await queueAttempt(db, workspaceId, delivery, 0);
}
