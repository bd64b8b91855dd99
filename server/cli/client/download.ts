import type { Readable } from "node:stream";
import { request } from "undici";
import { messageOf } from "../../platform/core/errors.ts";
import { ApiError, type Client } from "./client.ts";

/** The file that a REST route sends, as it arrives. Rejects with an `ApiError`. */
export async function download({ url, token }: Client, route: string): Promise<Readable> {
  const options = { headers: { authorization: `Bearer ${token}` }, headersTimeout: 0, bodyTimeout: 0 };
  const { statusCode, headers, body } = await request(url + route, options).catch((error) => {
    const cause = messageOf(error) || error.code;
    throw new ApiError(`Cannot reach ${url} (${cause}). Check PROOFRUN_URL and the server.`, "UNAVAILABLE");
  });
  if (statusCode === 200 && headers["content-disposition"]) return body;
  const { detail, code } = Object(await body.json().catch(() => null));
  const foreign = `${url} answered ${statusCode}, and not as a Proofrun server does. Check PROOFRUN_URL.`;
  throw new ApiError(detail ?? foreign, code ?? "BAD_REQUEST");
}

/** Where the reviews of a queue, a run, a suite or a target are downloaded from. */
export function reviewsRoute(
  selection: Partial<Record<"queue" | "run" | "suite" | "target" | "metric" | "format", string>>,
): string {
  return `/api/v1/reviews/export?${new URLSearchParams(Object.entries(selection).filter(([, value]) => value))}`;
}
