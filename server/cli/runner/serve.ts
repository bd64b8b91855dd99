import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type AgentCall, type CallOutcome, faultOutcome } from "../../engine/generation/agent-call.ts";
import { messageOf } from "../../platform/core/errors.ts";
import { storableJson } from "../../platform/core/json.ts";
import { ApiError, type Client } from "../client/client.ts";
import { persist } from "../client/persist.ts";
import { graphql } from "../generated/index.ts";
import type { OpenedAgent } from "./open.ts";

const CLAIM = graphql(`
  mutation ClaimAgentCalls($input: ClaimAgentCallsInput!) {
    claimAgentCalls(input: $input) { calls { key agent call } withdrawn }
  }
`);
const ANSWER = graphql(`
  mutation AnswerAgentCall($runner: String!, $key: String!, $outcome: JSON!) {
    answerAgentCall(runner: $runner, key: $key, outcome: $outcome)
  }
`);
const DETACH = graphql(`
  mutation DetachRunner($runner: String!, $holding: [String!]) { detachRunner(runner: $runner, holding: $holding) }
`);

export interface Serving {
  agents: (OpenedAgent & { targetId?: string })[];
  revision: string | null;
  /** Null serves the published agents, in any run. */
  runId: string | null;
  /** How long to keep trying while the server is away. */
  patienceMs?: number;
  /** Awaited before calls are begun. Rejecting ends the runner, and the calls go back unbegun. */
  beforeCalls?(): Promise<void>;
  /** Told after each request for work whether the server was there. */
  onContact?(isThere: boolean): void;
}

export interface Runner {
  /** Rejects if the server refuses the runner or stays away. Resolves once it has been stopped. */
  ended: Promise<void>;
  /** Lets the calls in hand finish for at most `graceMs`, ends the rest, and gives them back. */
  stop(graceMs: number): Promise<void>;
}

/** A server answers within two seconds, so a longer silence is a dead connection. */
const CLAIM_TIMEOUT_MS = 8000;
const ANSWER_TIMEOUT_MS = 120_000;
const DETACH_TIMEOUT_MS = 2000;

/** Takes calls from the server and returns their outcomes. Resolves once the server has accepted the runner. */
export async function attachRunner(client: Client, serving: Serving): Promise<Runner> {
  const { agents, revision, runId, patienceMs, onContact } = serving;
  const runner = randomUUID();
  const offered = agents.map(({ targetId, signature, code }) => ({
    targetId,
    signature,
    revision,
    concurrency: code.concurrency,
  }));
  const inHand = new Map<string, { withdrawal: AbortController; done: Promise<void> }>();
  const stopping = new AbortController();
  let fail: (error: unknown) => void = () => {};

  async function deliver(key: string, outcome: CallOutcome, signal: AbortSignal): Promise<void> {
    const variables = { runner, key, outcome: JSON.parse(storableJson(outcome)) };
    const attempt = () => client.request(ANSWER, variables, { signal, timeoutMs: ANSWER_TIMEOUT_MS });
    await persist(attempt, { signal, patienceMs });
  }

  async function carryOut(key: string, { local }: OpenedAgent, call: AgentCall, signal: AbortSignal): Promise<void> {
    const outcome = await local.answer(call, signal).catch((error) => faultOutcome("AGENT_FAILED", messageOf(error)));
    if (signal.aborted) return;
    await deliver(key, outcome, signal).catch((error) => {
      const isUnfit =
        error instanceof RangeError ||
        (error instanceof ApiError && ["BAD_USER_INPUT", "TOO_LARGE"].includes(error.code));
      if (!isUnfit) throw error;
      const refused = faultOutcome("BAD_REPLY", `The agent's answer could not be stored. ${error.message}`);
      return deliver(key, { ...refused, log: outcome.log }, signal);
    });
  }

  async function exchange(): Promise<void> {
    const { signal } = stopping;
    function attempt() {
      const input = { runner, runId, agents: offered, holding: [...inHand.keys()] };
      return client.request(CLAIM, { input }, { signal, timeoutMs: CLAIM_TIMEOUT_MS });
    }
    const onOutage = () => onContact?.(false);
    const { calls, withdrawn } = (await persist(attempt, { signal, patienceMs, onOutage })).claimAgentCalls;
    onContact?.(true);
    for (const key of withdrawn) inHand.get(key)?.withdrawal.abort();
    await Promise.all(withdrawn.map((key) => inHand.get(key)?.done));
    if (calls.length > 0) await serving.beforeCalls?.();
    for (const { key, agent, call } of calls) {
      if (signal.aborted || !agents[agent]) continue;
      const withdrawal = new AbortController();
      const done = carryOut(key, agents[agent], call as AgentCall, withdrawal.signal)
        .catch((error) => withdrawal.signal.aborted || fail(error))
        .then(() => void inHand.delete(key));
      inHand.set(key, { withdrawal, done });
    }
  }

  async function keepExchanging(): Promise<void> {
    while (!stopping.signal.aborted) await exchange();
  }

  await exchange();
  const ended = new Promise<void>((resolve, reject) => {
    fail = (error) => (stopping.signal.aborted ? resolve() : reject(error));
    keepExchanging().then(resolve, fail);
  });

  return {
    ended,
    async stop(graceMs) {
      stopping.abort();
      const allDone = () => Promise.all([...inHand.values()].map(({ done }) => done));
      await Promise.race([allDone(), sleep(graceMs, null, { ref: false })]);
      const holding = [...inHand.keys()];
      for (const { withdrawal } of inHand.values()) withdrawal.abort();
      await allDone();
      // If this does not arrive, the server gives the runner up by itself.
      await client.request(DETACH, { runner, holding }, { timeoutMs: DETACH_TIMEOUT_MS }).catch(() => {});
    },
  };
}
