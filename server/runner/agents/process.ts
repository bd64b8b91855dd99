import { once } from "node:events";
import { type AgentCall, type CallOutcome, faultOutcome, NOTHING_KNOWN } from "../../engine/generation/agent-call.ts";
import { textOnly } from "../../engine/generation/history.ts";
import { messageOf } from "../../platform/core/errors.ts";
import { Fault } from "../../platform/core/fault.ts";
import { asText } from "../../platform/core/json-path.ts";
import { TimeLimit } from "../../platform/core/time-limit.ts";
import type { Pooled } from "../../platform/processes/pool.ts";
import { openGuard } from "../guard/guard.ts";
import type { Traffic } from "../guard/types.ts";
import { startCommand } from "./command.ts";
import { startModule } from "./module.ts";
import { type Reading, readReturned } from "./returned.ts";
import type { ProcessSpec } from "./types.ts";

/** An agent's process with a guard of its own, so all that the guard sees belongs to the one case in hand. */
export interface AgentProcess extends Pooled {
  /** Resolves with the outcome that stands for its failure to load, or else with null. */
  load(signal: AbortSignal): Promise<CallOutcome | null>;
  /** After any fault the process is stopped, since what it had begun could otherwise reach into the next case. */
  answer(call: AgentCall, signal: AbortSignal): Promise<{ outcome: CallOutcome; modelCalls: number }>;
}

const LOAD_TIMEOUT_MS = 120_000;

export async function startAgentProcess(spec: ProcessSpec): Promise<AgentProcess> {
  const { entry, folder } = spec;
  const guard = spec.guard && (await openGuard({ ...spec.guard, environment: spec.environment }));
  const environment = guard?.environment ?? spec.environment;
  const program =
    "module" in entry
      ? startModule(entry.module, folder, environment)
      : startCommand(entry.command, folder, environment);
  const ready = program.ready.then(() => null, asFault);

  /** What `work` gives, unless it fails, takes too long or is stopped. In those cases the process is ended. */
  async function within<T>(
    work: Promise<T | Fault>,
    ms: number,
    late: string,
    signal: AbortSignal,
  ): Promise<T | Fault> {
    const limit = new TimeLimit({ seconds: ms / 1000, message: late, within: signal });
    const cutShort = limit.signal.aborted ? Promise.resolve() : once(limit.signal, "abort");
    const result = await Promise.race([work, cutShort.then(() => asFault(limit.signal.reason))]);
    limit.end();
    if (result instanceof Fault) await program.stop();
    return result;
  }

  return {
    async load(signal) {
      const fault = await within(ready, LOAD_TIMEOUT_MS, `"${spec.name}" took over two minutes to load.`, signal);
      // What it printed while loading, or since the last case, belongs to no case.
      const log = await program.takeLog();
      return fault && { ...faultOutcome(fault.code, fault.message), log };
    },
    async answer({ prompt, threadId, timeoutMs }, signal) {
      const session = guard?.begin(prompt);
      const startedAt = performance.now();
      const asking = program.ask(prompt.input, {
        history: textOnly(prompt.history),
        variables: prompt.variables,
        threadId,
      });
      const late = `"${spec.name}" gave no answer within ${Math.round(timeoutMs / 1000)} s. Check it, or raise PROOFRUN_GENERATION_TIMEOUT_S.`;
      const stopping = session ? AbortSignal.any([signal, session.signal]) : signal;
      const result = await within(asking.then(readReturned).catch(asFault), timeoutMs, late, stopping);
      const latencyMs = performance.now() - startedAt;
      const traffic = session?.end();
      if (traffic?.fault) await program.stop();
      const outcome = { ...outcomeOf(result, traffic), latencyMs, log: await program.takeLog() };
      return { outcome, modelCalls: traffic?.modelCalls ?? 0 };
    },
    isAlive: () => program.isAlive() && !guard?.hasLeftovers(),
    async stop() {
      await program.stop();
      await guard?.close();
    },
  };
}

function outcomeOf(result: Reading | Fault, traffic: Traffic | undefined): CallOutcome {
  const own = result instanceof Fault ? faultOutcome(result.code, result.message) : answered(result);
  if (!traffic) return own;
  const { modelCalls, fault, transcript, ...seen } = traffic;
  // With no call seen, the agent may have used a model and its tools some other way, so none of that is known.
  if (modelCalls === 0 && !fault) return { ...own, toolCalls: null, unseen: !own.fault };
  if (fault) return { ...own, ...seen, transcript, fault, output: null };
  const isRecorded = transcript.findLast(({ kind }) => kind === "MESSAGE")?.content.trim() === own.output?.trim();
  return { ...own, ...seen, transcript: isRecorded ? transcript : [...transcript, ...own.transcript.slice(-1)] };
}

function answered({ reasoning, ...reading }: Reading): CallOutcome {
  const calls = (reading.toolCalls ?? []).map(({ name, arguments: given }) => ({
    kind: "TOOL_CALL" as const,
    subject: name,
    content: asText(given),
  }));
  const thoughts = reasoning ? [{ kind: "REASONING" as const, subject: null, content: reasoning }] : [];
  const transcript = [...calls, ...thoughts, { kind: "MESSAGE" as const, subject: null, content: reading.output }];
  return { ...NOTHING_KNOWN, ...reading, transcript };
}

function asFault(error: unknown): Fault {
  return error instanceof Fault ? error : new Fault("AGENT_FAILED", messageOf(error));
}
