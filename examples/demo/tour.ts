import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../../server/cli/client/client.ts";
import type { CreateAgentInput } from "../../server/cli/generated/graphql.ts";
import { printReport } from "../../server/cli/reports/terminal.ts";
import { exchanges } from "../../server/cli/reports/words.ts";
import { followRun } from "../../server/cli/runs/follow.ts";
import { readGate } from "../../server/cli/runs/gate.ts";
import { readResults } from "../../server/cli/runs/results.ts";
import * as operations from "./operations.ts";

const read = (name: string) => fs.readFileSync(new URL(`../support-agent/${name}`, import.meta.url), "utf8");
const CASES = read("cases.json");
const ENDPOINT = { ...JSON.parse(read("endpoint.json")), safeToRepeat: true };

interface DemoSuite {
  id: string;
  targetId: string;
}

/** Runs ten cases against the agent, as a suite. One fails: the agent refunds an order that is 204 days old. */
export async function testSupportAgent(client: Client, url: string): Promise<DemoSuite> {
  const targetId = await agentNamed(client, {
    name: "Support agent",
    description: "The demo's example: plain rule-based code behind a URL, with no language model.",
    risk: "HIGH",
    revision: "v1",
    http: { ...ENDPOINT, url },
  });
  const input = { name: "Support basics", slug: "demo-support-basics", targetId, canaryEnabled: true };
  const { suites } = await client.request(operations.FIND_SUITE, { slug: input.slug });
  const { id } = suites.nodes[0] ?? (await client.request(operations.CREATE_SUITE, { input })).createSuite;
  for (const owner of [{ targetId }, { suiteId: id }]) await loadCases(client, owner, CASES);

  console.log("\nTesting the example support agent, which is rule-based code behind a URL.");
  await runAndPrint(client, { suiteId: id });
  await client.request(operations.RERUN_STALE, { targetId });
  return { id, targetId };
}

/** Plays three scripted turns. The agent has to ask for the order, and still know it two turns later. */
export async function testConversation(client: Client, { targetId }: DemoSuite): Promise<void> {
  await loadCases(client, { targetId }, read("conversation.json"));
  const { id } = (await client.request(operations.START_RUN, { input: { targetId, tags: ["conversation"] } })).startRun;
  await followRun(client, id);
  for (const caseRun of (await readResults(client, id, { all: true })).caseRuns) {
    console.log(`\nA whole conversation can be a case too. "${caseRun.name}": ${caseRun.status}`);
    for (const [label, text] of exchanges(caseRun)) console.log(`  ${label.padEnd(8)} ${text}`);
  }
}

/** Edits the agent for the worse, once. The suite's canary compares the two versions and keeps the first one live. */
export async function proposeWorseVersion(client: Client, { id, targetId }: DemoSuite, url: string): Promise<void> {
  const newestCanary = async () => (await client.request(operations.NEWEST_CANARY, { id })).suite.canaries.nodes[0];
  if (!(await newestCanary())) {
    await client.request(operations.UPDATE_AGENT, {
      id: targetId,
      input: { revision: "v2", http: { ...ENDPOINT, url } },
    });
  }
  let canary = await newestCanary();
  for (; canary?.status === "RUNNING"; canary = await newestCanary()) await sleep(100);
  if (!canary?.baselineRun || !canary.candidateRun) return;

  const { comparison } = await readGate(client, canary.candidateRun.id, { baselineId: canary.baselineRun.id });
  console.log(`\nA leaner v2 of the agent was proposed. The canary's verdict is ${canary.status}. ${canary.reason}`);
  for (const { name } of comparison?.brokenCases.nodes ?? []) console.log(`  Broken: ${name}`);
}

/** The same job given to a model. Its tool calls are recorded and blocked, and the model also judges the answers. */
export async function testAgentOnModel(client: Client, modelId: string): Promise<void> {
  const targetId = await agentNamed(client, { ...JSON.parse(read("on-a-model.json")), modelId });
  const metrics = [{ name: "GEval" }, { name: "AnswerRelevancy" }];
  const cases = JSON.parse(CASES).map((fields: { metadata: { goodAnswer: string }; metrics: { name: string }[] }) => ({
    ...fields,
    expectedOutput: fields.metadata.goodAnswer,
    metrics: [...metrics, ...fields.metrics.filter(({ name }) => name === "ToolCorrectness")],
  }));
  await loadCases(client, { targetId }, JSON.stringify(cases));
  console.log("\nTesting an agent on your model, with judged metrics.");
  await runAndPrint(client, { targetId });
}

/** The id of the demo's agent of this name, which is made if need be. */
async function agentNamed(client: Client, input: CreateAgentInput): Promise<string> {
  const { projects } = await client.request(operations.PROJECTS, {});
  const project =
    projects.nodes.find(({ name }) => name === "Demo") ??
    (await client.request(operations.CREATE_PROJECT, { name: "Demo" })).createProject;
  const { targets } = await client.request(operations.TARGETS, { projectId: project.id });
  const agent =
    targets.nodes.find(({ name }) => name === input.name) ??
    (await client.request(operations.CREATE_AGENT, { input: { ...input, projectId: project.id } })).createAgent;
  return agent.id;
}

type Owner = { targetId: string } | { suiteId: string };

async function loadCases(client: Client, owner: Owner, text: string): Promise<void> {
  await client.request(operations.IMPORT_CASES, { input: { ...owner, fileName: "cases.json", text } });
}

async function runAndPrint(client: Client, input: Owner): Promise<void> {
  const { id } = (await client.request(operations.START_RUN, { input })).startRun;
  await followRun(client, id);
  const results = await readResults(client, id);
  printReport({ ...results, ...(await readGate(client, id, {})) });
}
