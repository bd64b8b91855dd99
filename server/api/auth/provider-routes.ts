import { type Context, Hono } from "hono";
import { z } from "zod";
import type { App } from "../../domain/app.ts";
import { signInWithProvider } from "../../domain/workspaces/people/provider-sign-in.ts";
import { Refusal } from "../../platform/core/errors.ts";
import { parse } from "../../platform/core/input.ts";
import type { Settings } from "../../platform/core/settings.ts";
import { publicError } from "../access/public-error.ts";
import { cookie, ownOrigin, readCookie, sessionCookie } from "../access/session-cookie.ts";
import { bodyOf } from "./body.ts";
import type { Challenge } from "./provider.ts";

const PENDING = "proofrun_sign_in";
const PROBLEM = "proofrun_sign_in_problem";
const PENDING_SECONDS = 600;

const startInput = z.strictObject({
  invitation: z.string().max(100).optional(),
  returnTo: z.string().max(1500).startsWith("/").catch("/"),
});

/** What the browser carries to the provider and back, sealed, so that any process can finish the sign-in. */
interface Pending extends z.output<typeof startInput> {
  origin: string;
  challenge: Challenge;
  expiresAt: number;
}

/** OpenID Connect's authorization code flow. Its library is loaded by the first person who uses it. */
export function providerRoutes(app: App): Hono {
  const { settings, vault, log } = app;
  const { oidc } = settings;
  if (!oidc) return new Hono();

  function takePending(c: Context): Pending {
    const sealed = takeCookie(c, PENDING, settings);
    const pending = sealed && vault.open<Pending>(sealed);
    if (pending && pending.expiresAt > app.now().getTime()) return pending;
    throw new Refusal("UNAUTHENTICATED", "That sign-in took too long, or began in another browser. Try again.");
  }

  return new Hono()
    .post("/start", async (c) => {
      const input = parse(startInput, await bodyOf(c));
      const origin = ownOrigin(c.req.header(), settings);
      const { startSignIn } = await import("./provider.ts");
      const { url, challenge } = await startSignIn(oidc, `${origin}/auth/oidc/callback`);
      const pending: Pending = { ...input, origin, challenge, expiresAt: app.now().getTime() + PENDING_SECONDS * 1000 };
      setCookie(c, cookie(PENDING, vault.seal(pending), PENDING_SECONDS, settings));
      return c.json({ url });
    })
    .get("/callback", async (c) => {
      try {
        const { origin, challenge, invitation, returnTo } = takePending(c);
        const { finishSignIn } = await import("./provider.ts");
        const claims = await finishSignIn(oidc, challenge, new URL(c.req.url).search);
        setCookie(c, sessionCookie(await signInWithProvider(app, claims, invitation), settings));
        return c.redirect(new URL(origin + returnTo).href);
      } catch (error) {
        // In a cookie and not in the URL, where anyone could write what the sign-in page says.
        setCookie(c, cookie(PROBLEM, publicError(error, log).message.slice(0, 500), 60, settings));
        return c.redirect("/sign-in");
      }
    });
}

/** Why this browser's sign-in at the provider has just failed, if it has. It is told once. */
export function takeProblem(c: Context, settings: Settings): string | null {
  return takeCookie(c, PROBLEM, settings) ?? null;
}

function takeCookie(c: Context, name: string, settings: Settings): string | undefined {
  const value = readCookie(c.req.header(), name, settings);
  if (value) setCookie(c, cookie(name, "", 0, settings));
  return value;
}

function setCookie(c: Context, header: string): void {
  c.header("set-cookie", header, { append: true });
}
