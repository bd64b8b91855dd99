import fs from "node:fs";
import path from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import { compress } from "hono/compress";
import { secureHeaders } from "hono/secure-headers";
import { PACKAGE_ROOT } from "../../platform/core/package.ts";

const ROOT = path.join(PACKAGE_ROOT, "dist", "console");

const POLICY = {
  defaultSrc: ["'self'"],
  // The component library sets its theme's variables in style elements.
  styleSrc: ["'self'", "'unsafe-inline'"],
  imgSrc: ["'self'", "data:"],
  objectSrc: ["'none'"],
  baseUri: ["'none'"],
  formAction: ["'self'"],
  frameAncestors: ["'none'"],
};

/** The built console. Any other path that a browser opens gets its page, which reads the path itself. */
export function consoleRoutes(): Hono {
  if (!fs.existsSync(ROOT)) return new Hono().get("/", (c) => c.text("Run `npm run build` to build the console.", 404));
  const page = serveStatic({ path: path.join(ROOT, "index.html") });
  return new Hono()
    .get("*", secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false }))
    .get("/assets/*", async (c, next) => {
      await next();
      if (c.res.ok) c.header("cache-control", "public, max-age=31536000, immutable");
    })
    .get("/assets/*", compress(), serveStatic({ root: ROOT }))
    .get("*", (c, next) => {
      const isPage = c.req.path === "/" || c.req.header("accept")?.includes("text/html");
      c.header("cache-control", "no-cache");
      return isPage ? page(c, next) : next();
    });
}
