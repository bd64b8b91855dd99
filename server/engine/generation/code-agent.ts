import { Fault } from "../../platform/core/fault.ts";
import { fingerprint } from "../../platform/core/json.ts";
import type { AgentCall, CallOutcome } from "./agent-call.ts";
import { countUses } from "./canned-result.ts";
import type { Frame } from "./frame.ts";
import { appendTrail, newTrail, warn } from "./trail.ts";
import type { CodeAgent, CodeDescription, Prompt } from "./types.ts";

/** Waits until a runner has dealt with the call. Asking the same again joins the first call, and does not repeat it. */
export type AskRunner = (agent: CodeAgent, call: AgentCall, signal: AbortSignal) => Promise<CallOutcome>;

/** Covers what decides an agent's behaviour. A runner serves only the signatures that its own file gives. */
export function signatureOf({ kind, source, allowTools, guard, model, settingsDigest }: CodeDescription): string {
  return fingerprint([kind, source, allowTools, guard, model, settingsDigest]);
}

/** What a call and the runner that may take it have in common. */
export function addressOf(agentId: string, signature: string, revision: string | null): string {
  return fingerprint([agentId, signature, revision]);
}

export function addressOfAgent({ id, code, revision }: CodeAgent): string {
  return addressOf(id, signatureOf(code), revision);
}

/** Gets the answer of an agent that runs where its code is. The frame's trail must be this call's alone. */
export async function askCodeAgent(
  askRunner: AskRunner,
  agent: CodeAgent,
  prompt: Prompt,
  frame: Frame,
): Promise<string> {
  const { context, speaker, place, statusIsResult, takesAnyBody } = frame;
  const { limit, caseRunId: threadId, unscoredStatus } = context;
  const isPart = place.length > 0;
  await context.agentMeter?.admit(limit);
  // After a crash the target itself is asked the same, and joins its call. A leader may ask a member in other words.
  if (isPart && !agent.code.safeToRepeat) await limit.waiting(context.beforeUnrepeatableCall());

  const call = { prompt, threadId, place, timeoutMs: limit.remainingMs, statusIsResult, takesAnyBody, unscoredStatus };
  const { output, fault, latencyMs, log, unseen, ...seen } = await limit.waiting(askRunner(agent, call, limit.signal));
  limit.charge(latencyMs);
  countUses(seen.transcript, prompt);
  appendTrail(frame.trail, {
    ...newTrail(),
    ...seen,
    transcript: seen.transcript.map((entry) => ({ ...entry, speaker })),
    toolCalls: seen.toolCalls?.map((toolCall) => (isPart ? { ...toolCall, agent: speaker } : toolCall)) ?? null,
    offeredTools: seen.tools?.map(({ name }) => name) ?? null,
    logs: log ? [{ speaker, text: log }] : [],
  });
  await context.agentMeter?.report({ name: speaker, usage: seen.usage, isGuarded: agent.code.guard }, limit);
  if (unseen) {
    const message = `"${speaker}" answered without a model call that the guard saw, so its tool calls are unknown. If it used a model, its tools may have run: let every client take its address from the environment.`;
    warn(frame, "NO_MODEL_CALL_SEEN", message);
  }
  if (fault) throw new Fault(fault.code, fault.message);
  return output ?? "";
}
