import { Webhook as Signer } from "standardwebhooks";
import { Fault } from "../../platform/core/fault.ts";
import type { Webhook, WebhookDelivery } from "../../platform/db/client.ts";
import { ConnectionError } from "../../platform/outbound/outbound.ts";
import { excerpt } from "../../platform/outbound/secrets.ts";
import type { App } from "../app.ts";
import type { WebhookSecrets } from "./webhooks.ts";

/** One try at a delivery. */
export interface Attempt {
  at: string;
  durationMs: number;
  /** Null when no reply came. */
  statusCode: number | null;
  /** Null when the receiver accepted it. */
  error: string | null;
}

type Outcome = Pick<Attempt, "statusCode" | "error">;

const TIMEOUT_S = 10;

/** Signs and sends a delivery once. Whatever the receiver does is reported, and not thrown. */
export async function post(app: App, webhook: Webhook, delivery: WebhookDelivery): Promise<Attempt> {
  const at = app.now();
  const started = performance.now();
  const signal = AbortSignal.timeout(TIMEOUT_S * 1000);
  const outcome = await send(app, webhook, delivery, signal).catch((error): Outcome => {
    if (signal.aborted) return { statusCode: null, error: `No reply within ${TIMEOUT_S} s.` };
    if (error instanceof ConnectionError) return { statusCode: null, error: `No reply: ${error.message}.` };
    if (error instanceof Fault) return { statusCode: null, error: error.message };
    throw error;
  });
  return { at: at.toISOString(), durationMs: Math.round(performance.now() - started), ...outcome };
}

async function send(app: App, webhook: Webhook, { id, body }: WebhookDelivery, signal: AbortSignal): Promise<Outcome> {
  const { url, secret } = app.vault.open<WebhookSecrets>(webhook.secrets);
  const now = app.now();
  const headers = {
    "content-type": "application/json",
    "user-agent": "Proofrun",
    "webhook-id": id,
    "webhook-timestamp": String(Math.floor(now.getTime() / 1000)),
    "webhook-signature": new Signer(secret).sign(id, now, body),
  };
  const { status, text } = await app.outbound.request({ url, method: "POST", headers, body, signal });
  if (status < 300) return { statusCode: status, error: null };
  if (status < 400) return { statusCode: status, error: "Redirects are not followed. Give the webhook the final URL." };

  // An error page often repeats the URL that was asked for.
  const { pathname, search } = new URL(url);
  const said = excerpt(text.replaceAll("\0", ""), { apiKey: secret, headers: { pathname, query: search.slice(1) } });
  return { statusCode: status, error: `The receiver answered ${status}${said ? `: ${said}` : "."}` };
}
