import { createStore, type Store } from "./store.ts";

const TOKEN = "proofrun.token";
/** The id of whoever is signed in. Other tabs watch it, since they cannot watch a cookie. */
const VIEWER = "proofrun.viewer";
/** Where GraphiQL keeps its copies of the token. */
const OF_GRAPHIQL = ["graphiql:headers", "graphiql:tabState"];

/** Why a `#token=` link was not followed. */
export const linkProblem: Store<string> = createStore("");

/** Who a token, or else the session's cookie, stands for: null if nobody, and undefined if the server cannot say. */
async function viewerBy(token: string | null): Promise<string | null | undefined> {
  if (token !== null && !/^[\x21-\x7e]+$/.test(token)) return null;
  const headers = { "content-type": "application/json", ...headersFor(token) };
  const body = JSON.stringify({ query: "{ viewer { id } }" });
  const response = await fetch("/graphql", { method: "POST", headers, body }).catch(() => undefined);
  if (response?.status === 401 || response?.status === 403) return null;
  return response?.ok ? (await response.json()).data?.viewer.id : undefined;
}

/** Without a token, the header tells the server that it is the console which sends the session's cookie. */
export function headersFor(token: string | null): Record<string, string> {
  return token === null ? { "x-proofrun-console": "1" } : { authorization: `Bearer ${token}` };
}

/** Keeps a token only once the server has accepted it, so that a bad one never replaces a good sign-in. */
async function keepToken(secret: string): Promise<void> {
  const viewer = await viewerBy(secret);
  if (viewer === null)
    throw new Error("The server does not accept that token. It may have been revoked or have expired.");
  if (viewer === undefined) throw new Error("The server did not answer, so the token could not be checked. Try again.");
  localStorage.setItem(TOKEN, secret);
}

/** Signs in by a `#token=` link, and takes it out of the address bar and the history. Says whether it did. */
async function followTokenLink(): Promise<boolean> {
  if (!location.hash.startsWith("#token=")) return false;
  // Unlike `decodeURIComponent`, this does not throw at a stray percent sign.
  const secret = new URLSearchParams(location.hash.slice(1).replace(/[+&]/g, encodeURIComponent)).get("token") ?? "";
  history.replaceState(history.state, "", location.pathname + location.search);
  try {
    await keepToken(secret);
    return true;
  } catch (error) {
    linkProblem.set(`The link did not sign you in. ${(error as Error).message}`);
    return false;
  }
}

await followTokenLink();
addEventListener("hashchange", async () => (await followTokenLink()) && location.reload());

/** Fixed for the life of the page, so that nothing loaded with one token is shown under another. */
export const token: string | null = localStorage.getItem(TOKEN);

const viewerId = await viewerBy(token);
if (viewerId) localStorage.setItem(VIEWER, viewerId);

/** `ENDED` is a sign-in that the server has stopped accepting. */
export const access: Store<"SIGNED_IN" | "SIGNED_OUT" | "ENDED"> = createStore(
  viewerId !== null ? "SIGNED_IN" : token === null ? "SIGNED_OUT" : "ENDED",
);

export function noteRefusal(): void {
  if (access.get() === "SIGNED_IN") access.set("ENDED");
}

addEventListener("storage", ({ key }) => {
  const isSomeoneElse = localStorage.getItem(VIEWER) !== viewerId || access.get() === "ENDED";
  if ((key === VIEWER || key === null) && isSomeoneElse) loadAfresh();
});

/** The pages go first, so that an unsaved form cannot keep one person's screen open under another's sign-in. */
function loadAfresh(path?: string): void {
  access.set("SIGNED_OUT");
  setTimeout(() => (path ? location.assign(location.origin + path) : location.reload()));
}

export async function signInWithToken(secret: string, then?: string): Promise<void> {
  await keepToken(secret);
  loadAfresh(then);
}

/** Call it when the session's cookie has changed. A stored token would otherwise be used in its place. */
export function followCookie(then?: string): void {
  forgetToken();
  localStorage.removeItem(VIEWER);
  loadAfresh(then);
}

export function forgetToken(): void {
  for (const key of [TOKEN, ...OF_GRAPHIQL]) localStorage.removeItem(key);
}
