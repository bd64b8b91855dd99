import type { App } from "../../domain/app.ts";
import type { PaidSession } from "../../domain/ledger/ledger.ts";
import type { Payer, Purpose } from "../../domain/ledger/payer.ts";
import type { AgentMeter } from "../../engine/generation/types.ts";
import type { Chat, Embed } from "../../engine/providers/types.ts";

/** The ways in which a run spends, each booked under its own purpose. */
export interface PaidCalls {
  askTarget: Chat;
  askUser: Chat;
  askJudge: Chat;
  askPairwise: Chat;
  embed: Embed;
  agentMeter: AgentMeter;
}

export function paidCalls(
  { chat, ledger }: Pick<App, "chat" | "ledger">,
  session: Omit<PaidSession, "payer">,
  { workspaceId, account }: Omit<Payer, "purpose">,
): PaidCalls {
  const sessionFor = (purpose: Purpose) => ({ ...session, payer: { workspaceId, purpose, account } });
  return {
    askTarget: chat.chatWith(sessionFor("TARGET")),
    askUser: chat.chatWith(sessionFor("SIMULATED_USER")),
    askJudge: chat.chatWith(sessionFor("JUDGE")),
    askPairwise: chat.chatWith(sessionFor("PAIRWISE")),
    embed: chat.embedWith(sessionFor("JUDGE")),
    agentMeter: {
      admit: (limit) => ledger.requireFunds(account, limit),
      async report({ name, usage, isGuarded }, limit) {
        if (usage.calls === 0) return;
        // A guarded agent's models can be given prices, so a cap insists on them. Other agents say what they like.
        const isCounted = isGuarded || usage.cost !== null;
        const payer = { workspaceId, purpose: "OWN_AGENT", account: isCounted ? account : null } as const;
        await ledger.enterReported(payer, name, usage, limit);
        if (usage.cost === null) await ledger.requireFunds(payer.account, limit);
      },
    },
  };
}
