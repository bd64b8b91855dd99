import { FAULT_CODES, Fault, type FaultInfo } from "../../platform/core/fault.ts";
import type { Outbound } from "../../platform/outbound/outbound.ts";
import { askAgent } from "./agent.ts";
import { type AskRunner, askCodeAgent } from "./code-agent.ts";
import { askEndpoint } from "./endpoint.ts";
import { createSender } from "./endpoint-call.ts";
import type { Frame } from "./frame.ts";
import { historyOf } from "./history.ts";
import { partsOf } from "./inspect.ts";
import { askTeam } from "./team.ts";
import { fillPrompt } from "./template.ts";
import { newTrail } from "./trail.ts";
import type { Generated, GenerationContext, Member, Prompt, ResolvedTarget } from "./types.ts";
import { latencyOf, runWorkflow } from "./workflow.ts";

/**
 * Gets an answer out of a target. A fault or an abort gives the answer as far as it got, with the fault. It rejects
 * only with a bug, or with what one of the context's own functions threw.
 */
export type Generate = (target: ResolvedTarget, prompt: Prompt, context: GenerationContext) => Promise<Generated>;

export interface GeneratorOptions {
  outbound: Outbound;
  askRunner: AskRunner;
  /** The wait before each retry of a call to a URL. */
  retryDelaysMs?: number[];
}

/** Beyond one for each member. Nested teams multiply their step limits, so those alone would not stop a runaway. */
const SPARE_DELEGATIONS = 100;

export const RETRY_DELAYS_MS: number[] = [250, 750, 2000];

/** One per process, so that every call to an endpoint shares its slots. */
export function createGenerator({ outbound, askRunner, retryDelaysMs = RETRY_DELAYS_MS }: GeneratorOptions): Generate {
  const send = createSender(outbound, retryDelaysMs);
  const call: Frame["call"] = (endpoint, prompt, frame) => askEndpoint(send, endpoint, prompt, frame);

  function ask(target: Member, whole: Prompt, frame: Frame): Promise<string> {
    const prompt = { ...whole, history: historyOf(frame.speaker, whole.history) };
    switch (target.type) {
      case "modelAgent":
        return askAgent(target, prompt, frame);
      case "httpAgent":
        return frame.call(target.endpoint, prompt, frame);
      case "codeAgent":
        return askCodeAgent(askRunner, target, prompt, frame);
      case "team":
        return askTeam(target, whole, frame);
    }
  }

  return async (target, given, context) => {
    const prompt = target.prompt === undefined ? given : { ...given, input: fillPrompt(target.prompt, given) };
    const { limit } = context;
    const startedAt = limit.elapsedMs;
    const frame: Frame = {
      context,
      trail: newTrail(),
      speaker: target.name,
      place: [],
      leaderModel: null,
      statusIsResult: context.expectsStatus,
      takesAnyBody: context.describesReply,
      delegations: { made: 0, most: partsOf(target).length - 1 + SPARE_DELEGATIONS },
      ask,
      call,
    };

    let output: string | null = null;
    let fault: FaultInfo | null = null;
    try {
      output = await (target.type === "workflow" ? runWorkflow(target, prompt, frame) : ask(target, prompt, frame));
    } catch (error) {
      const cause = limit.signal.aborted ? limit.signal.reason : error;
      if (cause instanceof Fault) fault = { code: cause.code, message: cause.message };
      else if (limit.signal.aborted) fault = { code: "CANCELLED", message: FAULT_CODES.CANCELLED };
      else throw error;
    }
    const { trail } = frame;
    const latencyMs = target.type === "workflow" ? latencyOf(trail.steps) : Math.round(limit.elapsedMs - startedAt);
    return { answer: { output, ...trail, latencyMs }, fault };
  };
}
