import { type Context, Hono } from "hono";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import type { Admitted } from "../access/admission.ts";
import type { Performable } from "./conventions/operation.ts";
import type { Unread } from "./conventions/paging.ts";
import { DOWNLOADS, sendDownload } from "./downloads.ts";
import { streamedJson } from "./list-stream.ts";
import { openApiDocument } from "./openapi.ts";
import { OPERATIONS } from "./operations.ts";
import { inputOf } from "./request.ts";

export function restRoutes(): Hono<Admitted> {
  const routes = new Hono<Admitted>();
  let document: object | undefined;
  routes.get("/openapi.json", (c) => {
    document ??= openApiDocument(OPERATIONS, DOWNLOADS);
    return c.json(document);
  });
  for (const operation of OPERATIONS) routes.on(operation.method, routeOf(operation), (c) => answer(c, operation));
  for (const download of DOWNLOADS) routes.get(routeOf(download), (c) => sendDownload(c, download));
  return routes;
}

function routeOf({ path }: { path: string }): string {
  return path.replace(/\{\w+\}/, ":id");
}

async function answer(c: Context<Admitted>, operation: Performable): Promise<Response> {
  const { status, bare } = operation;
  const call = { caller: c.var.caller, signal: c.req.raw.signal, defaultLimit: Number.POSITIVE_INFINITY };
  const { unread, ...output } = await operation.perform(call, c.req.param("id") ?? "", () => inputOf(c.req, operation));
  if (status === 204) return c.body(null, status);
  if (typeof output.next_after === "string") c.header("link", `<${pageAfter(c, output.next_after)}>; rel="next"`);
  const reply = bare ? output[bare] : output;
  const headers = { "content-type": "application/json" };
  if (!unread) return c.body(stringifyExact(reply), status, headers);
  return c.body(streamedJson(reply, unread as Unread, c.var.caller.app.log), status, headers);
}

function pageAfter(c: Context<Admitted>, cursor: string): string {
  const url = new URL(c.req.url);
  url.searchParams.set("after", cursor);
  return (c.var.caller.app.settings.publicUrl ?? url.origin) + url.pathname + url.search;
}
