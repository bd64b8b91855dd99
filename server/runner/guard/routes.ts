import type { IncomingHttpHeaders } from "node:http";
import { anthropic } from "./dialects/anthropic.ts";
import { chat } from "./dialects/chat.ts";
import { responses } from "./dialects/responses.ts";
import type { Dialect } from "./dialects/types.ts";
import type { ProviderName } from "./providers.ts";

export interface Route {
  provider: ProviderName;
  method: string;
  /** What follows `/v1`. */
  path: string;
  search: string;
}

export interface AgentRequest extends Route {
  headers: IncomingHttpHeaders;
  text: string;
}

const DIALECTS = [chat, responses, anthropic];

/** These change nothing at the provider, and their replies cannot ask for a tool. */
const HARMLESS =
  /^(?:POST \/(?:embeddings|moderations|messages\/count_tokens|responses\/input_tokens)|GET \/models(?:\/\w[\w.:-]*)?)$/;

/** Reads what follows the guard's secret in a URL. Clients disagree on who adds `/v1`, so it may come twice or never. */
export function routeOf(method: string, url: string): Route {
  const [, provider, path = "", search = ""] = /^(?:\/(openai|anthropic))?(?:\/+v1(?=\/))*([^?]*)(.*)$/.exec(url) ?? [];
  return { provider: provider === "anthropic" ? provider : "openai", method, path: path.replace(/^\/+/, "/"), search };
}

/** Undefined unless the route asks a model for a reply. */
export function dialectAt({ method, path }: Route): Dialect | undefined {
  return DIALECTS.find(({ format }) => method === "POST" && format.path === path);
}

export function isHarmless({ method, path }: Route): boolean {
  return HARMLESS.test(`${method} ${path}`);
}
