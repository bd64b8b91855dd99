import { randomBytes } from "node:crypto";
import { Refusal } from "../../platform/core/errors.ts";
import { parse, patched } from "../../platform/core/input.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import { found, referenced, type Webhook } from "../../platform/db/client.ts";
import { type Page, paged } from "../../platform/db/page.ts";
import { findSuite } from "../catalog/suites/suites.ts";
import { audit, audited } from "../workspaces/audit.ts";
import { type Caller, requireScope, withExclusiveLock } from "../workspaces/caller.ts";
import { webhookInput } from "./input.ts";

/** What a webhook keeps encrypted. The URL is here because a Slack webhook's path is its credential. */
export interface WebhookSecrets {
  url: string;
  secret: string;
}

/** The only moment at which the signing secret can be read. */
export interface WebhookWithSecret {
  webhook: Webhook;
  secret: string;
}

export async function listWebhooks(caller: Caller, page: Page): Promise<Webhook[]> {
  requireScope(caller, "webhook:read");
  return caller.db.webhook.findMany(paged({ workspaceId: caller.workspaceId }, "oldestFirst", page));
}

export async function getWebhook(caller: Caller, id: string): Promise<Webhook> {
  requireScope(caller, "webhook:read");
  return findWebhook(caller, id);
}

export function findWebhook({ db, workspaceId }: Caller, id: string): Promise<Webhook> {
  return found("webhook", id, () => db.webhook.findFirst({ where: { id, workspaceId } }));
}

export async function createWebhook(caller: Caller, input: unknown): Promise<WebhookWithSecret> {
  requireScope(caller, "webhook:write");
  const { url, ...fields } = parse(webhookInput, input);
  return withExclusiveLock(caller, async (caller) => {
    const { db, workspaceId } = caller;
    if ((await db.webhook.count({ where: { workspaceId } })) >= LIMITS.webhooks) {
      throw new Refusal("CONFLICT", `A workspace can have ${LIMITS.webhooks} webhooks. Delete one first.`);
    }
    await requireSuites(caller, fields.suiteIds);
    const secret = newSecret();
    const webhook = await db.webhook.create({ data: { ...fields, ...sealed(caller, { url, secret }), workspaceId } });
    return { webhook: await audited(caller, "webhook", null, webhook), secret };
  });
}

/** Deliveries that are still pending go to the new URL. */
export async function updateWebhook(caller: Caller, id: string, changes: object): Promise<Webhook> {
  requireScope(caller, "webhook:write");
  return withExclusiveLock(caller, async (caller) => {
    const before = await findWebhook(caller, id);
    const { name, events, suiteIds, triggers, enabled, secrets } = before;
    const { secret, url: oldUrl } = caller.app.vault.open<WebhookSecrets>(secrets);
    const current = { name, url: oldUrl, events, suiteIds, triggers, enabled };
    const { url, ...fields } = parse(webhookInput, patched(current, changes));
    await requireSuites(caller, fields.suiteIds, suiteIds);
    const data = { ...fields, ...sealed(caller, { url, secret }) };
    return audited(caller, "webhook", before, await caller.db.webhook.update({ where: { id }, data }));
  });
}

/** Every later attempt is signed with the new secret, also of deliveries that are pending. */
export async function rotateWebhookSecret(caller: Caller, id: string): Promise<WebhookWithSecret> {
  requireScope(caller, "webhook:write");
  return withExclusiveLock(caller, async (caller) => {
    const before = await findWebhook(caller, id);
    const { url } = caller.app.vault.open<WebhookSecrets>(before.secrets);
    const secret = newSecret();
    const webhook = await caller.db.webhook.update({ where: { id }, data: sealed(caller, { url, secret }) });
    return { webhook: await audited(caller, "webhook", before, webhook), secret };
  });
}

/** Its delivery log goes with it, and pending deliveries are not sent. */
export async function deleteWebhook(caller: Caller, id: string): Promise<void> {
  requireScope(caller, "webhook:write");
  await withExclusiveLock(caller, async (caller) => {
    await audit(caller, "webhook.deleted", await findWebhook(caller, id));
    await caller.db.webhook.delete({ where: { id } });
  });
}

function newSecret(): string {
  return `whsec_${randomBytes(32).toString("base64")}`;
}

function sealed({ app }: Caller, secrets: WebhookSecrets): Pick<Webhook, "origin" | "secrets"> {
  return { origin: new URL(secrets.url).origin, secrets: app.vault.seal(secrets) };
}

/** An id that is `kept` may name a deleted suite. Dropping the last such id would widen the webhook to all suites. */
async function requireSuites(caller: Caller, ids: string[], kept: string[] = []): Promise<void> {
  for (const [index, id] of ids.entries()) {
    if (!kept.includes(id)) await referenced(`suiteIds.${index}`, findSuite(caller, id));
  }
}
