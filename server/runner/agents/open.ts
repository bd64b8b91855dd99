import { randomUUID } from "node:crypto";
import type { AgentCall, CallOutcome } from "../../engine/generation/agent-call.ts";
import { SetupError } from "../../platform/core/errors.ts";
import { scrub } from "../../platform/outbound/secrets.ts";
import { createPool } from "../../platform/processes/pool.ts";
import { type AgentProcess, startAgentProcess } from "./process.ts";
import type { AgentSpec, LocalAgent, ProcessSpec } from "./types.ts";
import { openUrlAgent } from "./url.ts";

const PROBE_TIMEOUT_MS = 120_000;
const SECRET_NAME = /key|token|secret|password/i;
/** A shorter value is a flag or a count, such as that of MAX_TOKENS. */
const SHORTEST_SECRET = 8;
const FAULT_LENGTH = 2000;
const LINES_OF_LOG = 20;

/** Loads an agent, and makes sure that its guard sees its model calls. Rejects with a `SetupError` otherwise. */
export async function openAgent(spec: AgentSpec, signal: AbortSignal): Promise<LocalAgent> {
  if ("endpoint" in spec) return openUrlAgent(spec);
  if (process.platform === "win32") throw new SetupError("An agent in code needs process groups. On Windows, use WSL.");
  const pool = createPool(() => startAgentProcess(spec));
  try {
    await pool.use((first) => tryOut(first, spec, signal));
  } catch (error) {
    await pool.close();
    throw error;
  }
  return {
    async answer(call, signal) {
      const ask = async (each: AgentProcess) => (await each.load(signal)) ?? (await each.answer(call, signal)).outcome;
      // Frameworks keep a conversation's state in memory, so its next turn must come to the same process.
      const outcome = await pool.use(ask, "module" in spec.entry ? { key: call.threadId, signal } : undefined);
      return withoutSecrets(outcome, spec);
    },
    close: pool.close,
  };
}

async function tryOut(first: AgentProcess, spec: ProcessSpec, signal: AbortSignal): Promise<void> {
  function refusal(message: string, outcome: CallOutcome): SetupError {
    if (signal.aborted) return new SetupError("Stopped before the run began.");
    const { fault, log } = withoutSecrets(outcome, spec);
    const lines = log.trimEnd().split("\n").slice(-LINES_OF_LOG).filter(Boolean);
    const printed = lines.map((line) => `  ${line.slice(0, 300)}`);
    return new SetupError([message, fault?.message, ...printed].filter(Boolean).join("\n"));
  }

  const failure = await first.load(signal);
  if (failure) throw refusal("", failure);
  if (!spec.guard) return;
  const { outcome, modelCalls } = await first.answer(greeting(spec.guard.probe), signal);
  if (modelCalls > 0) return;
  const advice = [
    `The guard saw no model call when "${spec.name}" was sent ${JSON.stringify(spec.guard.probe)}, so it could not keep its tools from running, and no case was sent.`,
    "- Let the agent's client take its address from OPENAI_BASE_URL or ANTHROPIC_BASE_URL, and set no address in the code.",
    "- If the agent answers a greeting without a model, set `probe` to a harmless prompt for which it needs one.",
    "- To run it unguarded, with its tools really running, set `guard: false`.",
  ];
  throw refusal(advice.join("\n"), outcome);
}

function greeting(input: string): AgentCall {
  const prompt = { input, history: [], variables: {}, toolResults: {} };
  const threadId = randomUUID();
  const expectations = { statusIsResult: false, takesAnyBody: true, unscoredStatus: null };
  return { prompt, threadId, place: [], timeoutMs: PROBE_TIMEOUT_MS, ...expectations };
}

/** Logs and errors go to the server, and code prints its settings more often than its author thinks. */
function withoutSecrets(outcome: CallOutcome, { environment }: ProcessSpec): CallOutcome {
  const secrets = Object.entries(environment).flatMap(([name, value = ""]) =>
    SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET ? [[name, value]] : [],
  );
  const clean = (text: string) => scrub(text, { headers: Object.fromEntries(secrets) });
  const { fault, log } = outcome;
  return {
    ...outcome,
    log: clean(log),
    fault: fault && { ...fault, message: clean(fault.message).slice(0, FAULT_LENGTH) },
  };
}
