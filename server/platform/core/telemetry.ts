import { Counter, Histogram, Registry } from "prom-client";
import type { FaultCode } from "./fault.ts";

/** What this process has done, for Prometheus. */
export interface Telemetry {
  registry: Registry;
  observeModelCall(call: { model: { model: string }; seconds: number; fault: FaultCode | null }): void;
  observeOutcome(status: string, fault: FaultCode | null): void;
}

export function createTelemetry(): Telemetry {
  const registry = new Registry();
  const registers = [registry];
  const latency = new Histogram({
    name: "proofrun_model_call_seconds",
    help: "How long each HTTP call to a model took.",
    labelNames: ["model"],
    buckets: [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 180, 600],
    registers,
  });
  const errors = new Counter({
    name: "proofrun_model_errors_total",
    help: "HTTP calls to a model that failed, those that were then retried included.",
    labelNames: ["model", "code"],
    registers,
  });
  const outcomes = new Counter({
    name: "proofrun_case_runs_total",
    help: "Case runs that this process carried to their end.",
    labelNames: ["status", "code"],
    registers,
  });
  return {
    registry,
    observeModelCall({ model: { model }, seconds, fault }) {
      latency.observe({ model }, seconds);
      if (fault) errors.inc({ model, code: fault });
    },
    observeOutcome: (status, fault) => outcomes.inc({ status, code: fault ?? "" }),
  };
}
