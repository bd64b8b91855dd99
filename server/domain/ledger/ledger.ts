import type { Logger } from "pino";
import { v5 as uuidFrom } from "uuid";
import type { ChatClient, ChatSession } from "../../engine/providers/client.ts";
import type { Meter } from "../../engine/providers/meter.ts";
import type { Chat, Embed } from "../../engine/providers/types.ts";
import { repeat } from "../../platform/core/repeat.ts";
import type { Running } from "../../platform/core/running.ts";
import { type TimeLimit, waitFor } from "../../platform/core/time-limit.ts";
import type { Usage } from "../../platform/core/usage.ts";
import type { Events } from "../../platform/db/events.ts";
import { createPool } from "../../platform/db/pool.ts";
import { budgetFault, capFault, reaches, readBalances } from "./balances.ts";
import { openBook } from "./book.ts";
import { watchModelLimits } from "./model-limits.ts";
import { type Account, dayOf, type Payer } from "./payer.ts";
import { startTurns } from "./turns.ts";

export type PaidSession = Omit<ChatSession, "meter"> & { payer: Payer };

/** A `ChatClient` whose every attempt is booked, and held to its model's limits and its account's cap. */
export interface MeteredChat {
  chatWith(session: PaidSession): Chat;
  embedWith(session: PaidSession): Embed;
}

/**
 * The record of what model calls consume, and the limits that rest on it. A call that no limit applies to costs no
 * round trip: its charge is added up in memory. A call under a budget or a cap starts only after a fresh reading, and
 * keeps its slot until its charge is committed, so only calls that are in flight together can pass the mark.
 */
export interface Ledger extends Running {
  metered(client: ChatClient): MeteredChat;
  /** Rejects with a `Fault` once the account is at its cap. */
  requireFunds(account: Account | null | undefined, limit: TimeLimit): Promise<void>;
  /** Books what an agent spent with its own key, under its name. */
  enterReported(payer: Payer, name: string, usage: Usage, limit: TimeLimit): Promise<void>;
  spentBy(account: Pick<Account, "id" | "per">): Promise<number>;
  /** Commits what this process has booked so far, which it otherwise does a few times a second. */
  write(): Promise<void>;
}

const WRITE_MS = 250;
const POOL_SIZE = 3;
/** An agent's word is not checked, and sums must stay finite. */
const MOST_REPORTED = 1e12;

export function openLedger(options: { databaseUrl: string; events: Events; log: Logger; now(): Date }): Ledger {
  const { databaseUrl, events, log, now } = options;
  // Its own connections, since its callers may be holding all the others.
  const pool = createPool(databaseUrl, POOL_SIZE, log);
  let isOpen = true;
  const keepsRetrying = () => isOpen;
  const book = openBook(pool, keepsRetrying);
  const balances = readBalances(pool, now, keepsRetrying);
  const limitsOf = watchModelLimits(pool, events, keepsRetrying);
  const turns = startTurns({ pool, events, log, now }, keepsRetrying);
  const reportLoss = (err: unknown) => log.error({ err }, "Some model calls could not be written to the ledger");
  const write = () => book.write().catch(reportLoss);
  const writing = repeat(WRITE_MS, book.write, reportLoss);

  async function requireFunds(account: Account | null | undefined, limit: TimeLimit): Promise<void> {
    if (!isCapped(account)) return;
    const spent = await waitFor(balances.ofAccount(account), limit);
    if (reaches(spent, account.maxCost)) throw capFault(account, spent);
  }

  /** Work that is aborted need not wait, since it starts no further call. */
  function commit(limit: TimeLimit): Promise<void> {
    return waitFor(write(), limit).catch(() => {});
  }

  function meterFor({ payer, onRateLimited }: PaidSession): Meter {
    return async ({ model, tokens, limit }) => {
      async function requireAllFunds(): Promise<void> {
        const { monthlyBudget } = await limitsOf(model);
        if (monthlyBudget !== null) {
          const spent = await balances.ofModel(payer.workspaceId, model.id);
          if (reaches(spent, monthlyBudget)) throw budgetFault(model.name, monthlyBudget);
        }
        await requireFunds(payer.account, limit);
      }

      async function takeTurn() {
        const taking = turns.take({
          modelId: model.id,
          tokens,
          signal: limit.signal,
          limits: async () => (await limitsOf(model)).shared,
          onRateLimited: (untilMs) => onRateLimited?.(model, untilMs),
        });
        const endTurn = await limit.waiting(taking);
        // The money may have run out during the wait.
        await waitFor(requireAllFunds(), limit).catch((error) => {
          endTurn(null);
          throw error;
        });
        return endTurn;
      }

      const limits = limitsOf(model);
      const { monthlyBudget, shared } = limits instanceof Promise ? await waitFor(limits, limit) : limits;
      const isWatched = monthlyBudget !== null || isCapped(payer.account);
      if (isWatched) await waitFor(requireAllFunds(), limit);
      const endTurn = shared && (await takeTurn());
      return async (charge) => {
        book.enter(payer, model, dayOf(now()), charge);
        if (isWatched) await commit(limit);
        endTurn?.(charge.inputTokens + charge.outputTokens);
      };
    };
  }

  return {
    requireFunds,
    write,
    metered: (client) => ({
      chatWith: (session) => client.chatWith({ ...session, meter: meterFor(session) }),
      embedWith: (session) => client.embedWith({ ...session, meter: meterFor(session) }),
    }),
    async enterReported(payer, name, { calls, inputTokens, outputTokens, cost }, limit) {
      book.enter(payer, { id: uuidFrom(name, uuidFrom.URL), name }, dayOf(now()), {
        calls,
        inputTokens: Math.min(inputTokens, MOST_REPORTED),
        outputTokens: Math.min(outputTokens, MOST_REPORTED),
        cost: cost && Math.min(cost, MOST_REPORTED),
        isEstimate: false,
      });
      if (isCapped(payer.account)) await commit(limit);
    },
    async spentBy(account) {
      await write();
      return balances.ofAccount(account);
    },
    async stop() {
      isOpen = false;
      await Promise.all([writing.stop(), turns.stop()]);
      await write();
      await pool.end();
    },
  };
}

function isCapped(account: Account | null | undefined): account is Account & { maxCost: number } {
  return typeof account?.maxCost === "number";
}
