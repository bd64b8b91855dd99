import { type Context, Hono } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { App } from "../../domain/app.ts";
import { receiveSpans } from "../../domain/traces/intake/receive.ts";
import type { Rejection } from "../../domain/traces/intake/worker.ts";
import { requireScope } from "../../domain/workspaces/caller.ts";
import type { MessageName } from "../../engine/otlp/protobuf.ts";
import { sum } from "../../engine/statistics/estimate.ts";
import { type Admit, TooManyRequests } from "../access/admission.ts";
import { HTTP_STATUS, publicError } from "../access/public-error.ts";
import { backlog, Overloaded } from "./backlog.ts";

const PROTOBUF = "application/x-protobuf";
const JSON_TYPE = "application/json";

/** OTLP over HTTP (https://opentelemetry.io/docs/specs/otlp/#otlphttp). Exporters send again after a 429 or a 503. */
export function otlpRoutes(app: App, admit: Admit): Hono {
  const withBody = backlog();
  return new Hono()
    .post("/v1/traces", async (c) => {
      const caller = await admit(c.req.header("authorization"));
      requireScope(caller, "trace:send");
      const [type, encoding = "identity"] = [typeOf(c), c.req.header("content-encoding")?.toLowerCase()];
      if ((type !== PROTOBUF && type !== JSON_TYPE) || (encoding !== "identity" && encoding !== "gzip")) {
        return reply(c, 415, "Status", { message: `Send ${PROTOBUF} or ${JSON_TYPE}, gzipped or not.` });
      }
      const format = type === PROTOBUF ? "protobuf" : "JSON";
      const rejections = await withBody(c.req.raw, (bytes) =>
        receiveSpans(caller, { bytes, format, isGzipped: encoding === "gzip" }),
      );
      return reply(c, 200, "ExportTraceServiceResponse", responseTo(rejections));
    })
    .onError((error, c) => {
      if (error instanceof TooManyRequests) c.header("retry-after", String(error.retryAfterS));
      if (error instanceof Overloaded)
        return reply(c, 503, "Status", { message: error.message }, { "retry-after": "1" });
      const { code, message } = publicError(error, app.log);
      return reply(c, HTTP_STATUS[code], "Status", { message });
    });
}

function typeOf(c: Context): string | undefined {
  return c.req.header("content-type")?.split(";")[0]?.trim().toLowerCase();
}

function responseTo(rejections: Rejection[]): object {
  if (rejections.length === 0) return {};
  const rejectedSpans = String(sum(rejections, ({ spanCount }) => spanCount));
  const reasons = [...new Set(rejections.map(({ reason }) => reason))];
  return { partialSuccess: { rejectedSpans, errorMessage: reasons.slice(0, 5).join(" ") } };
}

/** Answers in the format that the request came in. */
async function reply(
  c: Context,
  status: ContentfulStatusCode,
  name: MessageName,
  message: object,
  headers: Record<string, string> = {},
): Promise<Response> {
  if (typeOf(c) !== PROTOBUF) return c.json(message, status, headers);
  const { encodeMessage } = await import("../../engine/otlp/protobuf.ts");
  return c.body(new Uint8Array(encodeMessage(name, message)), status, { ...headers, "content-type": PROTOBUF });
}
