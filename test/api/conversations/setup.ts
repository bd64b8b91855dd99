import { addModel, create, finished, startRun } from "../../support/arrange.ts";

export const TOOLS = ["find_order", "issue_refund"].map((name) => ({ name, parameters: { type: "object" } }));
export const says = (value: string, options = {}) => [{ name: "Contains", options: { value, ...options } }];
export const callOf = (name: string, given = {}) => ({ toolCalls: [{ name, arguments: given }] });

export const CREATE = "mutation ($input: CreateTestCasesInput!) { createTestCases(input: $input) { id } }";

const RESULT = `query ($id: ID!) {
  run(id: $id) {
    id
    summary { userUsage { calls cost } targetUsage { calls } }
    caseRuns {
      nodes {
        id status output
        error { code message }
        warnings { code }
        scores { metric turn passed }
        transcript { kind subject content turn isError mock }
        conversation { ending turns { turn input output } userUsage { calls } }
      }
    }
  }
}`;

export async function addCase(api, owner: object, fields: object) {
  const { createTestCases } = await api.graphql(CREATE, { input: { ...owner, cases: [{ name: "Talk", ...fields }] } });
  return createTestCases[0].id;
}

/** The first case run of a run, once that has ended. */
export async function resultOf(api, runId: string) {
  await finished(api, runId);
  const { run } = await api.graphql(RESULT, { id: runId });
  return { ...run.caseRuns.nodes[0], run };
}

export async function play(api, targetId: string, fields: object) {
  const id = await addCase(api, { targetId }, fields);
  return resultOf(api, await startRun(api, { testCaseId: id }));
}

export async function agentOn(api, script, name = "Support") {
  const model = await addModel(api, script);
  return { model, id: await create(api, "Agent", { name, modelId: model.id, tools: TOOLS }) };
}

/** Looks an order up when it is given a number, refunds when asked, and repeats each tool's result. */
export function supportScript({ body: { messages } }) {
  const { role, content } = messages.at(-1);
  if (role === "tool") return `The system says: ${content}`;
  const orderId = /\d{4}/.exec(content)?.[0];
  if (orderId) return callOf("find_order", { orderId, verbose: true });
  return /go ahead|again/i.test(content) ? callOf("issue_refund") : "What is the order number?";
}
