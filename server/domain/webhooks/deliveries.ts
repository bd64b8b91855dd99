import { Refusal } from "../../platform/core/errors.ts";
import { found, type Webhook, type WebhookDelivery, type WebhookDeliveryStatus } from "../../platform/db/client.ts";
import { type Page, paged } from "../../platform/db/page.ts";
import { type Caller, requireScope } from "../workspaces/caller.ts";
import { recordAttempt } from "./deliver.ts";
import { bodyOf, TEST_MESSAGE } from "./messages.ts";
import { post } from "./post.ts";
import { findWebhook } from "./webhooks.ts";

export async function listDeliveries(
  caller: Caller,
  webhook: Webhook,
  { status }: { status?: WebhookDeliveryStatus | null },
  page: Page,
): Promise<WebhookDelivery[]> {
  requireScope(caller, "webhook:read");
  const where = { webhookId: webhook.id, status: status ?? undefined };
  return caller.db.webhookDelivery.findMany(paged(where, "newestFirst", page));
}

/** Sends a test event at once, also to a webhook that is disabled, and waits for the reply. It is not retried. */
export async function testWebhook(caller: Caller, id: string): Promise<WebhookDelivery> {
  requireScope(caller, "webhook:write");
  const { db, app } = caller;
  const webhook = await findWebhook(caller, id);
  const body = bodyOf(app, "TEST", TEST_MESSAGE);
  // Failed until it is known to have arrived, since no job would ever pick up a pending one.
  const delivery = await db.webhookDelivery.create({
    data: { webhookId: webhook.id, event: "TEST", body, status: "FAILED", createdAt: app.now() },
  });
  return sendNow(caller, webhook, delivery);
}

/** Makes one more attempt at a delivery now, and waits for the reply. A pending one keeps its next attempt. */
export async function retryDelivery(caller: Caller, id: string): Promise<WebhookDelivery> {
  requireScope(caller, "webhook:write");
  const delivery = await findDelivery(caller, id);
  if (delivery.status === "DELIVERED")
    throw new Refusal("CONFLICT", "This delivery has arrived, so it is not retried.");
  return sendNow(caller, await findWebhook(caller, delivery.webhookId), delivery);
}

async function sendNow(caller: Caller, webhook: Webhook, delivery: WebhookDelivery): Promise<WebhookDelivery> {
  const { app } = caller;
  const attempt = await post(app, webhook, delivery);
  const dueInMs = delivery.nextAttemptAt && Math.max(0, delivery.nextAttemptAt.getTime() - app.now().getTime());
  await recordAttempt(app, delivery, attempt, dueInMs === null ? undefined : Math.round(dueInMs / 1000));
  return findDelivery(caller, delivery.id);
}

function findDelivery({ db, workspaceId }: Caller, id: string): Promise<WebhookDelivery> {
  return found("delivery", id, () => db.webhookDelivery.findFirst({ where: { id, webhook: { workspaceId } } }));
}
