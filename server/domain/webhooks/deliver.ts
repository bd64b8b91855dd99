import { columnDecoder, type Db, toColumn, type WebhookDelivery } from "../../platform/db/client.ts";
import { enqueue, type Jobs } from "../../platform/db/queue.ts";
import type { App } from "../app.ts";
import { type Attempt, post } from "./post.ts";

/** The wait after each failed attempt: eight attempts over about 18 hours. */
const RETRY_AFTER_S = [2, 30, 300, 1800, 7200, 18_000, 36_000];
/** By which a receiver says that it will never accept anything again. */
const GONE = 410;
const DELIVERIES_KEPT = 1000;

const decodeAttempts = columnDecoder<Attempt[]>();

export function attemptsOf(delivery: Pick<WebhookDelivery, "attempts">): Attempt[] {
  return decodeAttempts(delivery.attempts);
}

/** A receiver that hangs holds a worker's slot, so other chores go first, and the flags keep it to a share. */
export function queueAttempt(db: Db, workspaceId: string, delivery: WebhookDelivery, delayS: number): Promise<void> {
  const job = { workspaceId, deliveryId: delivery.id, attemptsMade: attemptsOf(delivery).length };
  return enqueue(db, "deliver_webhook", job, { delayS, priority: 1, flags: [`webhook:${delivery.webhookId}`] });
}

/** Makes a pending delivery's next attempt. A crash just after sending repeats it, under the same `webhook-id`. */
export async function deliver(app: App, { deliveryId, attemptsMade }: Jobs["deliver_webhook"]): Promise<void> {
  const where = { id: deliveryId, status: "PENDING" } as const;
  const delivery = await app.prisma.webhookDelivery.findFirst({ where, include: { webhook: true } });
  if (!delivery || attemptsOf(delivery).length !== attemptsMade) return;
  if (!delivery.webhook.enabled) {
    await app.prisma.webhookDelivery.updateMany({ where, data: { status: "FAILED", nextAttemptAt: null } });
    return;
  }
  const attempt = await post(app, delivery.webhook, delivery);
  await recordAttempt(app, delivery, attempt, RETRY_AFTER_S[attemptsMade]);
}

/** Logs an attempt. If it failed, the next is queued for `retryAfterS` later; without that, there is no next. */
export async function recordAttempt(
  app: App,
  { id, webhookId }: WebhookDelivery,
  attempt: Attempt,
  retryAfterS?: number,
): Promise<void> {
  await app.prisma.$transaction(async (db) => {
    await db.$executeRaw`select from webhook_deliveries where id = ${id}::uuid for update`;
    const before = await db.webhookDelivery.findUnique({ where: { id }, include: { webhook: true } });
    if (!before) return;
    const isDelivered = attempt.error === null || before.status === "DELIVERED";
    const delayS = isDelivered || attempt.statusCode === GONE ? undefined : retryAfterS;
    const after = await db.webhookDelivery.update({
      where: { id },
      data: {
        attempts: toColumn([...attemptsOf(before), attempt]),
        status: isDelivered ? "DELIVERED" : delayS === undefined ? "FAILED" : "PENDING",
        nextAttemptAt: delayS === undefined ? null : new Date(app.now().getTime() + delayS * 1000),
      },
    });
    if (delayS !== undefined) await queueAttempt(db, before.webhook.workspaceId, after, delayS);
  });
  await app.prisma.$executeRaw`
    delete from webhook_deliveries where id in (
      select id from webhook_deliveries
      where webhook_id = ${webhookId}::uuid and status <> 'PENDING' and id <= (
        select id from webhook_deliveries where webhook_id = ${webhookId}::uuid
        order by id desc offset ${DELIVERIES_KEPT} limit 1)
      for update skip locked)`;
}
