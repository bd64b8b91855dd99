import { request } from "undici";
import { type FieldIssue, messageOf, SetupError } from "../../platform/core/errors.ts";
import { parseExact, stringifyExact } from "../../platform/core/long-integers.ts";
import type { TypedDocumentString } from "../generated/graphql.ts";

/** A server, as the commands talk to it. */
export interface Client {
  url: string;
  token: string;
  /** Rejects with an `ApiError`. */
  request<Result, Variables>(
    document: TypedDocumentString<Result, Variables>,
    variables: NoInfer<Variables>,
    options?: RequestOptions,
  ): Promise<Result>;
}

export interface RequestOptions {
  signal?: AbortSignal;
  /** How long the server may stay silent. The default is for ever. */
  timeoutMs?: number;
}

/** What the server refused, with its `extensions`. The code is `UNAVAILABLE` too when there was no answer. */
export class ApiError extends SetupError {
  constructor(
    message: string,
    readonly code: string,
    readonly issues: FieldIssue[] = [],
  ) {
    super(message);
  }
}

interface Reply {
  data?: unknown;
  errors?: { message: string; extensions?: { code?: string; issues?: FieldIssue[] } }[];
}

export function createClient(url: string, token: string): Client {
  async function post(body: string, { signal, timeoutMs }: RequestOptions = {}): Promise<Reply & { status: number }> {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const reply = await request(`${url}/graphql`, {
      method: "POST",
      headers,
      body,
      signal,
      headersTimeout: timeoutMs ?? 0,
      bodyTimeout: timeoutMs,
    });
    return {
      ...Object(
        await reply.body
          .text()
          .then(parseExact)
          .catch(() => null),
      ),
      status: reply.statusCode,
    };
  }

  return {
    url,
    token,
    async request<Result, Variables>(
      document: TypedDocumentString<Result, Variables>,
      variables: Variables,
      options?: RequestOptions,
    ) {
      const reply = await post(stringifyExact({ query: document.toString(), variables }), options).catch((error) => {
        const cause = messageOf(error) || error.code;
        throw new ApiError(`Cannot reach ${url} (${cause}). Check PROOFRUN_URL and the server.`, "UNAVAILABLE");
      });
      const { status, data, errors: [error] = [] } = reply;
      if (error) throw new ApiError(error.message, error.extensions?.code ?? "INTERNAL", error.extensions?.issues);
      if (data) return data as Result;
      const code = status >= 500 ? "UNAVAILABLE" : "BAD_REQUEST";
      throw new ApiError(`${url} answered ${status}, and not as a Proofrun server does. Check PROOFRUN_URL.`, code);
    },
  };
}
