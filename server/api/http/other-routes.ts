import { Hono } from "hono";
import type { App } from "../../domain/app.ts";
import type { Admit, Admitted } from "../access/admission.ts";
import { authRoutes } from "../auth/routes.ts";
import { mcpRoutes } from "../mcp/routes.ts";
import { otlpRoutes } from "../otlp/routes.ts";
import { restRoutes } from "../rest/routes.ts";
import { consoleRoutes } from "./console.ts";

/** All that is not GraphQL. It goes behind `serverRoutes`, which admit its callers and limit their requests. */
export function otherRoutes(app: App, admit: Admit): Hono<Admitted> {
  return new Hono<Admitted>()
    .route("/auth", authRoutes(app))
    .route("/", restRoutes())
    .route("/", otlpRoutes(app, admit))
    .route("/", mcpRoutes())
    .route("/", consoleRoutes());
}
