import { mergeHeaders } from "../../platform/outbound/headers.ts";
import { ConnectionError, type Outbound, type OutboundReply } from "../../platform/outbound/outbound.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { scrub } from "../../platform/outbound/secrets.ts";
import { type Failure, failureOfConnection, failureOfReply } from "./failure.ts";
import { objectIn, textIn } from "./formats/fields.ts";
import type { EntraClient } from "./types.ts";

export interface EntraToken {
  value: string;
  /** As `Date.now()` gives it. */
  renewAt: number;
}

/** A token is renewed well before it expires, so that none does in the middle of a call. */
const USED_SHARE_OF_LIFE = 0.8;

export function isFresh(token: EntraToken | null): boolean {
  return token !== null && Date.now() < token.renewAt;
}

/** OAuth's client credentials grant (RFC 6749, section 4.4), at Microsoft's token endpoint. */
export async function requestEntraToken(
  outbound: Outbound,
  client: EntraClient,
  signal: AbortSignal,
): Promise<EntraToken | { failure: Failure }> {
  const { authority, tenantId, clientId, clientSecret, scope } = client;
  const form = { grant_type: "client_credentials", client_id: clientId, client_secret: clientSecret, scope };
  try {
    const reply = await outbound.request({
      url: `${authority.replace(/\/$/, "")}/${encodeURIComponent(tenantId)}/oauth2/v2.0/token`,
      method: "POST",
      headers: mergeHeaders({ "content-type": "application/x-www-form-urlencoded" }),
      body: new URLSearchParams(form).toString(),
      signal,
    });
    return tokenIn(reply) ?? notSignedIn(refusalIn(reply), client);
  } catch (error) {
    if (error instanceof ConnectionError) return notSignedIn(failureOfConnection(error), client);
    throw error;
  }
}

function tokenIn({ status, text }: OutboundReply): EntraToken | null {
  const body = objectIn(parseJson(text));
  const value = textIn(body.access_token);
  if (status !== 200 || !/^[\x21-\x7e]+$/.test(value)) return null;
  return { value, renewAt: Date.now() + (Number(body.expires_in) || 0) * 1000 * USED_SHARE_OF_LIFE };
}

/** What the reply says beyond its `error_description` is left out, since it might be a token. */
function refusalIn(reply: OutboundReply): Failure {
  const said = textIn(objectIn(parseJson(reply.text)).error_description);
  const failure = failureOfReply({ ...reply, text: said });
  return failure.code === "MODEL_RATE_LIMITED" || failure.code === "MODEL_UNAVAILABLE"
    ? failure
    : { ...failure, code: "MODEL_AUTH" };
}

function notSignedIn(failure: Failure, { clientSecret }: EntraClient): { failure: Failure } {
  const said = scrub(`Entra ID gave no token: ${failure.said}`, { apiKey: clientSecret, headers: {} });
  return { failure: { advice: "Check the model's Entra ID tenant, client and secret.", ...failure, said } };
}
