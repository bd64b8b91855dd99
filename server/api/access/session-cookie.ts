import { parse, serialize } from "hono/utils/cookie";
import type { SessionKey } from "../../domain/workspaces/authenticate.ts";
import { SESSION_DAYS } from "../../domain/workspaces/people/sessions.ts";
import { Refusal } from "../../platform/core/errors.ts";
import type { Settings } from "../../platform/core/settings.ts";

/** Of a request, or of the one that opened a WebSocket. */
export type BrowserHeaders = Partial<
  Record<"authorization" | "cookie" | "origin" | "host" | "x-proofrun-console", string>
>;

const SESSION = "proofrun_session";
const SESSION_VALUE = /^([\w-]+)\.([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

/**
 * The session that a request may act by. A browser attaches cookies to what other sites' pages send too, but it also
 * states the page's origin on every POST and WebSocket. A GET may state none, and then needs the console's own header,
 * which another site's page could send only with this server's consent.
 */
export function sessionOf(headers: BrowserHeaders, settings: Settings): SessionKey | undefined {
  if (headers.authorization || !(headers.origin || headers["x-proofrun-console"])) return undefined;
  const [, secret, workspaceId] = SESSION_VALUE.exec(readCookie(headers, SESSION, settings) ?? "") ?? [];
  if (!secret || !workspaceId) return undefined;
  if (headers.origin) ownOrigin(headers, settings);
  return { secret, workspaceId };
}

/** The origin of the page that sent a request, which is refused unless it is one of this server's. */
export function ownOrigin({ origin = "", host }: BrowserHeaders, { publicUrl }: Settings): string {
  if (publicUrl && origin === new URL(publicUrl).origin) return origin;
  if (origin === `https://${host}` || (origin === `http://${host}` && !isSecure(publicUrl))) return origin;
  throw new Refusal(
    "FORBIDDEN",
    "Only this server's own pages can use a sign-in. If it is behind a proxy, set PROOFRUN_PUBLIC_URL to its address.",
  );
}

/** A `Set-Cookie` header that keeps a session, or with null drops it. */
export function sessionCookie(key: SessionKey | null, settings: Settings): string {
  const value = key ? `${key.secret}.${key.workspaceId}` : "";
  return cookie(SESSION, value, key ? SESSION_DAYS * 86_400 : 0, settings);
}

export function cookie(name: string, value: string, maxAge: number, settings: Settings): string {
  const secure = isSecure(settings.publicUrl);
  return serialize(fullName(name, settings), value, { path: "/", httpOnly: true, sameSite: "Lax", secure, maxAge });
}

export function readCookie(headers: BrowserHeaders, name: string, settings: Settings): string | undefined {
  return parse(headers.cookie ?? "")[fullName(name, settings)];
}

/** With this prefix, a browser lets no other host of the same domain set the cookie. */
function fullName(name: string, { publicUrl }: Settings): string {
  return isSecure(publicUrl) ? `__Host-${name}` : name;
}

function isSecure(publicUrl: string | undefined): boolean {
  return !!publicUrl?.startsWith("https:");
}
