import type { WebhookEvent } from "../../platform/db/client.ts";
import type { App } from "../app.ts";
import { reaches } from "../ledger/balances.ts";
import { monthOf } from "../ledger/payer.ts";
import type { Message } from "../webhooks/messages.ts";
import { notify } from "../webhooks/notify.ts";

/** How a model that has a budget stands this month. */
export interface BudgetStanding {
  workspaceId: string;
  modelId: string;
  modelName: string;
  budget: number;
  spent: number;
  /** The highest share of this budget, in percent, that webhooks have been told of this month. */
  announced: number;
}

const ALERTS: { percent: number; event: WebhookEvent; consequence: string }[] = [
  { percent: 80, event: "BUDGET_WARNING", consequence: "Calls to it stop at the budget." },
  { percent: 100, event: "BUDGET_EXCEEDED", consequence: "It takes no more calls until the budget is raised." },
];

/** Of every workspace. */
export function budgetStandings({ prisma, now }: App): Promise<BudgetStanding[]> {
  const month = monthOf(now());
  return prisma.$queryRaw`
    select workspace_id as "workspaceId", id as "modelId", name as "modelName", monthly_budget as budget,
      (select coalesce(sum(cost), 0) from spend
       where workspace_id = models.workspace_id and model_id = models.id and day >= ${month}::date) as spent,
      (select coalesce(max(percent), 0) from budget_alerts
       where model_id = models.id and month = ${month}::date and budget = monthly_budget) as announced
    from models where monthly_budget is not null`;
}

/** Tells webhooks of each mark that a budget has reached: once a month, and again if the budget changes. */
export async function announceBudgets(app: App): Promise<void> {
  const month = monthOf(app.now());
  for (const standing of await budgetStandings(app)) {
    const { workspaceId, modelId, budget, spent, announced } = standing;
    for (const { percent, event, consequence } of ALERTS) {
      if (percent <= announced || !reaches(spent, (budget * percent) / 100)) continue;
      await app.prisma.$transaction(async (db) => {
        const data = { modelId, month: new Date(month), budget, percent };
        const { count } = await db.budgetAlert.createMany({ data, skipDuplicates: true });
        const message = () => messageOf(standing, month, consequence);
        if (count > 0) await notify(app, db, { workspaceId, events: [event], suiteId: null, trigger: null, message });
      });
    }
  }
}

function messageOf({ modelId, modelName, budget, spent }: BudgetStanding, month: string, consequence: string): Message {
  const share = Math.round((spent * 100) / budget);
  return {
    summary: `The model "${modelName}" has spent ${share}% of its monthly budget of ${budget}. ${consequence}`,
    path: "/spend",
    data: { model_id: modelId, model_name: modelName, month: month.slice(0, 7), monthly_budget: budget, spent },
  };
}
