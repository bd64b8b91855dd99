import { CombinedError } from "urql";
import { followCookie, forgetToken, token } from "./session.ts";

/** Posts to one of the server's sign-in routes. A refusal is thrown as GraphQL's are, so that forms can show it. */
export async function postAuth<Reply = unknown>(route: string, body: object = {}): Promise<Reply> {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/auth/${route}`, request).catch(() => undefined);
  const reply = await response?.json().catch(() => undefined);
  if (response?.ok) return reply;
  const issues = reply?.extra?.errors;
  throw new CombinedError({ graphQLErrors: reply ? [{ message: reply.detail, extensions: { issues } }] : [] });
}

export interface Methods {
  /** Whether anyone has a password. */
  password: boolean;
  /** The name of the OpenID provider, if there is one. */
  provider: string | null;
  /** Why signing in there has just failed, if it has. */
  problem: string | null;
}

/** Leaves for the OpenID provider, which sends the browser back signed in. */
export async function signInWithProvider(start: { returnTo: string; invitation?: string }): Promise<void> {
  const { url } = await postAuth<{ url: string }>("oidc/start", start);
  forgetToken();
  location.assign(url);
}

/** A token can be forgotten without the server. A session has not ended until the server says so. */
export async function signOut(everywhere = false): Promise<void> {
  await postAuth("sign-out", { everywhere }).catch((error) => token === null && Promise.reject(error));
  followCookie("/");
}
