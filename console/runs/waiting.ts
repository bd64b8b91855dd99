import type { WaitingReason } from "../generated/graphql.ts";

export const WAITING_BECAUSE: Record<WaitingReason, string> = {
  NO_WORKER: "Waiting for a worker. None is running, or none has this run's plugins: start one with proofrun worker.",
  NO_RUNNER: "Waiting for a runner of this revision. Check it out, and start one with proofrun connect FILE.",
  MODEL_UNAVAILABLE: "Waiting for a model that is not answering. The run goes on by itself once it is back.",
  RATE_LIMITED: "Waiting for a model's rate limit to lift. The run goes on by itself.",
};
