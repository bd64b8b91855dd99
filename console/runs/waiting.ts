import type { WaitingReason } from "../generated/graphql.ts";

export const WAITING_BECAUSE: Record<WaitingReason, string> = {
  NO_WORKER: "Waiting for a worker. None is running, or none has this run's plugins: start one with proofrun worker.",
  NO_RUNNER: "Waiting for a runner. Start one where the agent's code is, with proofrun connect FILE.",
  MODEL_UNAVAILABLE: "Waiting for a model that is not answering. The run goes on by itself once it is back.",
  WORKERS_BUSY: "Waiting for its turn. Other runs hold every slot that it could use.",
  DATABASE_UNWRITABLE:
    "The database's disk is full, or it is read-only. The run goes on by itself once it takes writes.",
  RATE_LIMITED: "Waiting for a model's rate limit to lift. The run goes on by itself.",
};
