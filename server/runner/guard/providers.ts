import { SetupError } from "../../platform/core/errors.ts";
import { scrub } from "../../platform/outbound/secrets.ts";
import type { GuardOptions, ModelSwap } from "./types.ts";

/** What the agent has in place of each key. It opens nothing, not even the guard. */
export const PLACEHOLDER_KEY = "proofrun-placeholder-key";

const PROVIDERS = ["openai", "anthropic"] as const;
export type ProviderName = (typeof PROVIDERS)[number];

/** Where the agent's requests would have gone. */
export interface Provider {
  baseUrl: string;
  /** The headers that carry the real key. There are none when the environment has no key. */
  access: Record<string, string>;
  /** Set when the provider is sure to refuse a request, to the variable that it lacks. */
  missingKey: string | null;
}

interface Variables {
  /** The first is the official clients'. The others are LangChain's, LlamaIndex's and LiteLLM's. */
  addresses: string[];
  publicUrl: string;
  /** For each variable that holds a key, the header that it is sent in and what comes before it. */
  keys: [variable: string, header: string, scheme: string][];
}

const VARIABLES: Record<ProviderName, Variables> = {
  openai: {
    addresses: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
    publicUrl: "https://api.openai.com/v1",
    keys: [["OPENAI_API_KEY", "authorization", "Bearer "]],
  },
  anthropic: {
    addresses: ["ANTHROPIC_BASE_URL", "ANTHROPIC_API_URL", "ANTHROPIC_API_BASE"],
    publicUrl: "https://api.anthropic.com",
    keys: [
      ["ANTHROPIC_API_KEY", "x-api-key", ""],
      ["ANTHROPIC_AUTH_TOKEN", "authorization", "Bearer "],
    ],
  },
};
const KEY_VARIABLES = Object.values(VARIABLES).flatMap(({ keys }) => keys.map(([variable]) => variable));

/** Local servers are given words such as "anything" for a key, and those must stay in an answer. */
const SHORTEST_KEY = 12;

export function providerIn(environment: NodeJS.ProcessEnv, name: ProviderName): Provider {
  const { addresses, publicUrl, keys } = VARIABLES[name];
  const variable = addresses.find((each) => environment[each]?.trim());
  const url = (environment[variable ?? ""] ?? publicUrl).trim().replace(/\/+$/, "");
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new SetupError(`${variable} is not an http or https URL. Correct it or unset it.`);
  }
  const access = keys.flatMap(([variable, header, scheme]) => {
    const key = environment[variable]?.trim();
    return key ? [[header, scheme + key]] : [];
  });
  return {
    // Anthropic's SDK adds /v1 to this address, and Vercel's provider expects it to be there.
    baseUrl: name === "anthropic" ? url.replace(/(?:\/v1)?$/, "/v1") : url,
    access: Object.fromEntries(access),
    missingKey: !variable && access.length === 0 ? (keys[0]?.[0] ?? null) : null,
  };
}

/** Replaces each real key in a text. */
export function keyRemover(environment: NodeJS.ProcessEnv, swap: ModelSwap | null): (text: string) => string {
  const headers = Object.entries(swap?.server?.headers ?? {}).filter(([name]) => /auth|key|token|secret/i.test(name));
  const secrets = [
    ...KEY_VARIABLES.map((variable) => environment[variable]),
    ...headers.map(([, value]) => value),
    swap?.server?.apiKey,
    swap?.server?.entra?.clientSecret,
  ];
  const keys = secrets.map((secret) => secret?.trim() ?? "").filter((secret) => secret.length >= SHORTEST_KEY);
  return (text) => scrub(text, { headers: Object.fromEntries(keys.entries()) });
}

/** The agent's environment. No variable in it holds a real key, not even as a copy under another name. */
export function guardedEnvironment({ environment, swap }: GuardOptions, guardUrl: string): NodeJS.ProcessEnv {
  const withoutKeys = keyRemover(environment, swap);
  const guarded = Object.fromEntries(Object.entries(environment).map(([name, text = ""]) => [name, withoutKeys(text)]));
  const inUse = PROVIDERS.filter((name) => !providerIn(environment, name).missingKey);
  for (const name of PROVIDERS) {
    const { addresses, publicUrl, keys } = VARIABLES[name];
    for (const variable of addresses)
      guarded[variable] = `${guardUrl}/${name}${publicUrl.endsWith("/v1") ? "/v1" : ""}`;
    // Agents choose a provider by which key is set. An empty one still keeps a .env file from supplying a real key.
    const isUnused = inUse.length > 0 && !inUse.includes(name) && !swap?.server;
    for (const [variable] of keys) guarded[variable] = isUnused ? "" : PLACEHOLDER_KEY;
  }
  // A company's proxy could not reach the guard.
  const exceptions = environment.no_proxy || environment.NO_PROXY;
  const direct = exceptions === "*" ? exceptions : [exceptions, "127.0.0.1"].filter(Boolean).join(",");
  return { ...guarded, no_proxy: direct, NO_PROXY: direct };
}
