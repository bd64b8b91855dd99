import { Counter, Gauge, Registry } from "prom-client";
import type { App } from "../../domain/app.ts";
import { budgetStandings } from "../../domain/spend/budgets.ts";
import { spendEver } from "../../domain/spend/report.ts";

/** Gives a function that reads the ledger's figures, which are the same in every process, as Prometheus text. */
export function spendMetrics(app: App): () => Promise<string> {
  const registry = new Registry();
  const registers = [registry];
  const ofModel = ["workspace", "model"];
  const counter = (name: string, help: string, ...labels: string[]) =>
    new Counter({ name, help, registers, labelNames: [...ofModel, "purpose", ...labels] });
  const gauge = (name: string, help: string) =>
    new Gauge({ name, help, registers, labelNames: [...ofModel, "model_id"] });
  const calls = counter("proofrun_spend_calls_total", "Attempts at a model, over all processes.");
  const tokens = counter("proofrun_spend_tokens_total", "Tokens, over all processes.", "direction");
  const cost = counter("proofrun_spend_cost_total", "Cost in the currency of the models' prices, over all processes.");
  const budget = gauge("proofrun_model_budget", "A model's monthly budget.");
  const spent = gauge("proofrun_model_budget_spent", "What a model that has a budget has cost this month.");

  return async () => {
    await app.ledger.write();
    const [lines, standings] = await Promise.all([spendEver(app), budgetStandings(app)]);
    for (const metric of [calls, tokens, cost, budget, spent]) metric.reset();
    for (const line of lines) {
      const labels = { workspace: line.workspaceId, model: line.modelName ?? "", purpose: line.purpose ?? "" };
      calls.inc(labels, line.calls);
      tokens.inc({ ...labels, direction: "input" }, line.inputTokens);
      tokens.inc({ ...labels, direction: "output" }, line.outputTokens);
      cost.inc(labels, line.cost);
    }
    for (const standing of standings) {
      const labels = { workspace: standing.workspaceId, model: standing.modelName, model_id: standing.modelId };
      budget.set(labels, standing.budget);
      spent.set(labels, standing.spent);
    }
    return registry.metrics();
  };
}
