import { Hono } from "hono";
import { collectDefaultMetrics, Gauge } from "prom-client";
import type { App } from "../../domain/app.ts";
import { queueState } from "../../domain/results/runs/waiting.ts";
import { grants } from "../../domain/workspaces/scopes.ts";
import { DEFAULT_WORKSPACE_ID } from "../../domain/workspaces/workspaces.ts";
import { Refusal } from "../../platform/core/errors.ts";
import type { Admit } from "../access/admission.ts";
import { spendMetrics } from "./spend-metrics.ts";

/** The routes for whoever operates the process. A worker serves them too, when it is given a port. */
export function healthRoutes(app: App, admit: Admit): Hono {
  const { registry } = app.telemetry;
  const gauge = (name: string, help: string) => new Gauge({ name, help, registers: [registry] });
  const depth = gauge("proofrun_queue_depth", "Case runs that are queued or running, over all processes.");
  const age = gauge("proofrun_queue_age_seconds", "How long ago the oldest unfinished run was accepted.");
  const workers = gauge("proofrun_workers", "Workers that are alive.");
  const readSpend = spendMetrics(app);
  collectDefaultMetrics({ register: registry });

  return new Hono()
    .get("/healthz", (c) => c.json({ status: "ok" }))
    .get("/readyz", async (c) => {
      await app.pool.query("select");
      const trouble = app.writes.trouble();
      if (trouble) throw new Refusal("UNAVAILABLE", trouble);
      return c.json({ status: "ok" });
    })
    .get("/metrics", async (c) => {
      // The figures cover every workspace, and name their models.
      const { workspaceId, scopes } = await admit(c.req.header("authorization"));
      if (workspaceId !== DEFAULT_WORKSPACE_ID) {
        throw new Refusal("FORBIDDEN", "Only a token of the default workspace can read /metrics.");
      }
      const queue = await queueState(app);
      depth.set(queue.depth);
      age.set(queue.ageS);
      workers.set(queue.workers);
      const spend = grants(scopes, "model:read") ? await readSpend() : "";
      return c.body((await registry.metrics()) + spend, 200, { "content-type": registry.contentType });
    });
}
