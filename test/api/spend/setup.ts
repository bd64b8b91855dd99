import type { Api } from "../../support/api.ts";
import { addCases, addModel, create } from "../../support/arrange.ts";
import type { ModelScript } from "../../support/model-server.ts";

/** A scripted reply counts 10 tokens in and 5 out, so at these prices each call costs 1. */
export const PRICES = { inputPrice: 50_000, outputPrice: 100_000 };

/** An agent with this many cases, on a model whose calls cost 1 and are made one at a time. */
export async function addAgent(api: Api, cases: number, fields: object = {}, script?: ModelScript) {
  const model = await addModel(api, script, { ...PRICES, concurrency: 1, ...fields });
  const targetId = await create(api, "Agent", { name: "Support", modelId: model.id });
  await addCases(api, { targetId }, Array(cases).fill({}));
  return { model, targetId };
}

export async function spend(api: Api, by = ["MODEL", "PURPOSE"], days: { from?: string; to?: string } = {}) {
  const query = `query ($by: [SpendDimension!], $from: String, $to: String) { spend(by: $by, from: $from, to: $to) {
    day modelName purpose calls estimatedCalls unpricedCalls inputTokens outputTokens cost } }`;
  return (await api.graphql(query, { by, ...days })).spend;
}

export async function gateOf(api: Api, id: string) {
  const query = "query ($id: ID!) { run(id: $id) { maxCost stoppedBy gate { verdict reason } } }";
  const { gate, ...run } = (await api.graphql(query, { id })).run;
  return { ...run, ...gate };
}

export function codesOf({ caseRuns }: { caseRuns: { status: string; error?: { code: string } }[] }): string[] {
  return caseRuns.map(({ status, error }) => error?.code ?? status);
}
