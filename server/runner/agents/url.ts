import { NOTHING_KNOWN } from "../../engine/generation/agent-call.ts";
import { askEndpoint } from "../../engine/generation/endpoint.ts";
import { createSender } from "../../engine/generation/endpoint-call.ts";
import type { Frame } from "../../engine/generation/frame.ts";
import { RETRY_DELAYS_MS } from "../../engine/generation/generate.ts";
import { newTrail } from "../../engine/generation/trail.ts";
import { Fault } from "../../platform/core/fault.ts";
import { TimeLimit } from "../../platform/core/time-limit.ts";
import { createOutbound } from "../../platform/outbound/outbound.ts";
import type { LocalAgent, UrlSpec } from "./types.ts";

/** Calls a URL that only this machine can reach, just as a worker calls any other. */
export function openUrlAgent({ name, endpoint, headers }: UrlSpec): LocalAgent {
  const outbound = createOutbound({ allowPrivate: true });
  const send = createSender(outbound, RETRY_DELAYS_MS);
  const unused = () => Promise.reject(new Error("A call to a URL needs no model, member or metric."));

  return {
    async answer({ prompt, threadId, place, timeoutMs, statusIsResult, takesAnyBody, unscoredStatus }, signal) {
      const message = `"${name}" gave no answer within ${Math.round(timeoutMs / 1000)} s. Check it, or raise PROOFRUN_GENERATION_TIMEOUT_S.`;
      const limit = new TimeLimit({ seconds: timeoutMs / 1000, message, within: signal });
      const frame: Frame = {
        context: {
          caseRunId: threadId,
          limit,
          credentialsOf: () => ({ apiKey: null, headers }),
          expectsStatus: statusIsResult,
          unscoredStatus,
          describesReply: takesAnyBody,
          // The server has known of the call since this runner claimed it.
          beforeUnrepeatableCall: async () => {},
          chat: unused,
          scoreStep: unused,
        },
        trail: newTrail(),
        speaker: name,
        place,
        leaderModel: null,
        statusIsResult,
        takesAnyBody,
        delegations: { made: 0, most: 0 },
        ask: unused,
        call: unused,
      };
      const ending = await askEndpoint(send, endpoint, prompt, frame)
        .then(
          (output) => ({ output }),
          (error) => {
            const cause = limit.signal.aborted ? limit.signal.reason : error;
            if (cause instanceof Fault) return { fault: { code: cause.code, message: cause.message } };
            throw cause;
          },
        )
        .finally(() => limit.end());
      return { ...NOTHING_KNOWN, ...frame.trail, ...ending, latencyMs: limit.elapsedMs };
    },
    close: () => outbound.close(),
  };
}
