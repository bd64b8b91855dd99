import { getConnInfo } from "@hono/node-server/conninfo";
import { type Context, Hono } from "hono";
import type { App } from "../../domain/app.ts";
import { type SessionKey, sessionCaller } from "../../domain/workspaces/authenticate.ts";
import { joinWithPassword, readInvitation } from "../../domain/workspaces/people/invitations.ts";
import { changePassword, hasPasswords, signInWithPassword } from "../../domain/workspaces/people/password-sign-in.ts";
import { signOut, switchWorkspace } from "../../domain/workspaces/people/sessions.ts";
import { Refusal } from "../../platform/core/errors.ts";
import { ownOrigin, sessionCookie, sessionOf } from "../access/session-cookie.ts";
import { countAttempts } from "./attempts.ts";
import { bodyOf } from "./body.ts";
import { providerRoutes, takeProblem } from "./provider-routes.ts";

/** What the console does before it has a caller, or to its cookie. Programs use tokens, and need none of this. */
export function authRoutes(app: App): Hono {
  const { settings } = app;
  const { fromAddress, limitGuesses } = countAttempts();

  function keep(c: Context, key: SessionKey | null): Response {
    return c.json({}, 200, { "set-cookie": sessionCookie(key, settings) });
  }
  function requireSession(c: Context): SessionKey {
    const key = sessionOf(c.req.header(), settings);
    if (!key) throw new Refusal("UNAUTHENTICATED", "Sign in first.");
    return key;
  }

  return new Hono()
    .use(async (c, next) => {
      c.header("cache-control", "no-store");
      // Signing in is checked too, or another site could sign a visitor in to an account of its own choosing.
      if (c.req.method === "POST") ownOrigin(c.req.header(), settings);
      await next();
    })
    .post("/methods", async (c) => {
      const password = await hasPasswords(app);
      return c.json({ password, provider: settings.oidc?.name ?? null, problem: takeProblem(c, settings) });
    })
    .post("/sign-out", async (c) => {
      const key = sessionOf(c.req.header(), settings);
      if (key) await signOut(app, key, await bodyOf(c));
      return keep(c, null);
    })
    .post("/workspace", async (c) => keep(c, await switchWorkspace(app, requireSession(c), await bodyOf(c))))
    .use(async (c, next) => {
      await fromAddress(getConnInfo(c).remote.address ?? "");
      await next();
    })
    .post("/sign-in", async (c) => keep(c, await signInWithPassword(app, limitGuesses, await bodyOf(c))))
    .post("/invitation", async (c) => {
      const { email, name, role, signedInAt, workspace } = await readInvitation(app, await bodyOf(c));
      return c.json({ email, role, name: signedInAt ? name : null, workspace: workspace.name });
    })
    .post("/join", async (c) => keep(c, await joinWithPassword(app, await bodyOf(c))))
    .post("/password", async (c) => {
      await changePassword(await sessionCaller(app, requireSession(c)), limitGuesses, await bodyOf(c));
      return c.json({});
    })
    .route("/oidc", providerRoutes(app));
}
