import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { App } from "../../domain/app.ts";
import { Refusal } from "../../platform/core/errors.ts";
import { LIMITS } from "../../platform/core/limits.ts";
import type { Admit, Admitted } from "../access/admission.ts";
import { sessionOf } from "../access/session-cookie.ts";
import { graphiqlPage } from "../graphql/transport/graphiql.ts";
import type { Yoga } from "../graphql/transport/yoga.ts";
import { errorResponse } from "./errors.ts";
import { healthRoutes } from "./health.ts";

const API_PATHS = ["/graphql", "/mcp", "/tests/*", "/api/*"];

/** GraphQL over HTTP, and the checks that stand before every API. */
export function serverRoutes(app: App, admit: Admit, yoga: Yoga): Hono<Admitted> {
  const routes = workerRoutes(app, admit);
  routes.get("/graphql", async (c, next) => {
    const isBrowser = c.req.header("accept")?.includes("text/html") && c.req.query("query") === undefined;
    return isBrowser ? c.html(await graphiqlPage()) : next();
  });
  // In this order, so that nothing is read of a stranger's body.
  for (const path of API_PATHS) routes.use(path, admitting(app, admit), copyable, limitedBody);
  routes.use("/auth/*", copyable, smallBody);
  return routes.all("/graphql", (c) => yoga.fetch(c.req.raw, { caller: c.var.caller }));
}

export function workerRoutes(app: App, admit: Admit): Hono<Admitted> {
  const refuse = (error: unknown, c: Context) => errorResponse(error, c, app.log);
  return new Hono<Admitted>()
    .onError(refuse)
    .notFound((c) => refuse(new Refusal("NOT_FOUND", "No such route. /openapi.json lists them."), c))
    .route("/", healthRoutes(app, admit));
}

function admitting({ settings }: App, admit: Admit): MiddlewareHandler<Admitted> {
  return async (c, next) => {
    c.set("caller", await admit(c.req.header("authorization"), sessionOf(c.req.header(), settings)));
    await next();
  };
}

/** `bodyLimit` copies a request that states no length, and the Node adapter's stand-in for one cannot be copied. */
const copyable: MiddlewareHandler = (c, next) => {
  if (c.req.header("content-length") === undefined) {
    const { url, method, headers, body, signal } = c.req.raw;
    const init = { method, headers, body, signal, duplex: "half" as const };
    c.req.raw = new Request(url, init);
  }
  return next();
};

const smallBody = bodyLimit({
  maxSize: 16 * 1024,
  onError() {
    throw new Refusal("TOO_LARGE", "A request to sign in can be 16 KiB.");
  },
});

const limitedBody = bodyLimit({
  maxSize: LIMITS.requestBytes,
  onError() {
    throw new Refusal("TOO_LARGE", `A request can be ${LIMITS.requestBytes / 2 ** 20} MiB. Send it in parts.`);
  },
});
