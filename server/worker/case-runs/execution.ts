import type { App } from "../../domain/app.ts";
import type { Plan } from "../../domain/results/runs/plan.ts";
import type { Generate } from "../../engine/generation/generate.ts";
import type { VerdictCache } from "../../engine/judging/types.ts";
import type { Chat, Credentials } from "../../engine/providers/types.ts";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import type { Warn } from "../../platform/core/warning.ts";
import type { OpenClaim } from "./claim.ts";
import type { PaidCalls } from "./paid-calls.ts";
import type { Progress } from "./record.ts";

/** What carrying out one case run needs from the worker. */
export interface Execution {
  app: Pick<App, "settings" | "metrics" | "prisma">;
  workspaceId: string;
  plan: Plan;
  generate: Generate;
  calls: PaidCalls;
  credentialsOf(id: string): Credentials;
  cache: VerdictCache | null;
  /** Aborts when the result is no longer wanted. Whatever is returned after that is thrown away. */
  signal: AbortSignal;
  /** Resolves once the progress is stored, and rejects if the claim has lapsed. */
  save(progress: Progress & { status: "RUNNING" }): Promise<void>;
}

/** A case run under way. */
export interface Attempt extends Execution {
  claim: OpenClaim;
  /** Of the whole case run. */
  limit: TimeLimit;
  warn: Warn;
}

export function passingOnWarnings(chat: Chat, warn: Warn): Chat {
  return async (model, request, limit) => {
    const reply = await chat(model, request, limit);
    reply.warnings?.forEach(warn);
    return reply;
  };
}
