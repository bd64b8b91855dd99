import { createClient } from "graphql-ws";
import WebSocket from "ws";

export type Api = ReturnType<typeof apiAt>;

/** A server's public APIs, as one token sees them, or a browser that sends other `credentials`. */
export function apiAt(
  url: string,
  token: string,
  credentials: Record<string, string> = { authorization: `Bearer ${token}` },
) {
  /** A string `body` is sent as it is. The reply's `body` is its JSON, if it has any. */
  async function rest(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const response = await fetch(url + path, {
      method,
      headers: { ...credentials, "content-type": "application/json", ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  /** The whole reply, with `data` and `errors`. */
  async function attempt(query: string, variables: object = {}) {
    return (await rest("POST", "/graphql", { query, variables })).body;
  }

  /** The `data` of an operation that must succeed. */
  async function graphql(query: string, variables: object = {}) {
    const { data, errors } = await attempt(query, variables);
    if (errors) throw new Error(`${JSON.stringify(errors)}\nin ${query}`);
    return data;
  }

  /** The first error of an operation that must fail, as its `message` and its extensions, such as `code` and `field`. */
  async function refusal(query: string, variables: object = {}) {
    const { errors } = await attempt(query, variables);
    if (!errors) throw new Error(`Expected an error from ${query}`);
    return { message: errors[0].message, ...errors[0].extensions };
  }

  /** Each result of a subscription over graphql-ws. The socket closes when the iteration ends. */
  function subscribe(query: string, variables: Record<string, unknown> = {}) {
    const { authorization, ...headers } = credentials;
    class Socket extends WebSocket {
      constructor(address: string, protocol: string) {
        super(address, protocol, { headers });
      }
    }
    const options = { webSocketImpl: Socket, connectionParams: { authorization }, retryAttempts: 0 };
    const client = createClient({ url: `${url.replace("http", "ws")}/graphql`, ...options });
    return client.iterate({ query, variables });
  }

  /** The same workspace, through a token with only these scopes. */
  async function withScopes(scopes: readonly string[], name = "limited"): Promise<Api> {
    const query = "mutation ($input: CreateTokenInput!) { createToken(input: $input) { secret } }";
    return apiAt(url, (await graphql(query, { input: { name, scopes } })).createToken.secret);
  }

  return { url, token, credentials, rest, attempt, graphql, refusal, subscribe, withScopes };
}
