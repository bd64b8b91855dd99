import { addCases, create, finished, runToEnd, update } from "../../support/arrange.ts";
import { delivery, LONG_TEXT, mutate, type Stage } from "./stage.ts";

/** A judged answer with a tool call, an error, secret headers, a long integer and a warning. */
export async function addAnswers({ api, ids, url }: Stage): Promise<void> {
  const tools = [{ name: "find", parameters: { type: "object", properties: { order: { type: "integer" } } } }];
  const targetId = await create(api, "Agent", { name: "With a tool", modelId: ids.model, tools });
  const metrics = [{ name: "GEval" }, { name: "Faithfulness" }, { name: "ToolCorrectness" }];
  await addCases(api, { targetId }, [
    { metrics, context: ["All is well."], expectedToolCalls: [{ name: "find" }], tags: ["judged"], mustPass: true },
    { metrics: [{ name: "StatusCode" }], expectedStatus: 200 },
    { toolResults: { missing: "Nothing." }, metadata: { source: "support" } },
    {
      input: LONG_TEXT,
      context: [LONG_TEXT],
      toolResults: { find: LONG_TEXT },
      metrics: [{ name: "ContextualRelevancy" }],
    },
  ]);
  const run = await runToEnd(api, { targetId, labels: { branch: "main" } });
  await finished(api, (await api.graphql(`mutation { retryRun(id: "${run.id}") { id } }`)).retryRun.id);

  const http = { url, headers: { "x-key": "a-secret" }, usagePath: "usage" };
  await create(api, "Agent", { name: "Behind a URL", http });
  await runToEnd(api, { targetId: ids.workflow, trials: 2 });
}

/** Scripted turns with mocks and labelled metrics, and a simulated user, in a suite that has a schedule and a cap. */
export async function addConversations({ api, modelUrl }: Stage): Promise<void> {
  const prices = { inputPrice: 1, outputPrice: 2, cachedInputPrice: 0.5 };
  const limits = { maxInFlight: 4, requestsPerMinute: 1000, tokensPerMinute: 1_000_000 };
  const model = { name: "Priced", baseUrl: modelUrl, model: "scripted", api: "chat", ...prices, ...limits };
  const modelId = await create(api, "Model", model);
  const targetId = await create(api, "Agent", { name: "Talker", modelId, tools: [{ name: "find" }] });
  const schedule = { scheduleEnabled: true, scheduleCron: "30 2 1 7 *", scheduleTimeZone: "Europe/Berlin" };
  const suiteId = await create(api, "Suite", { name: "Conversations", targetId, maxCost: 5, ...schedule });
  const history = [
    { role: "user", content: "Where is order 6?" },
    { role: "assistant", toolCalls: [{ id: "call_1", name: "find", arguments: { order: 6 } }] },
    { role: "tool", toolCallId: "call_1", content: "There is no such order.", isError: true },
  ];
  const turns = [
    { input: "I want a refund.", metrics: [{ name: "Contains", label: "agrees", options: { value: "OK" } }] },
    { input: "It is order 7.", expectedToolCalls: [{ name: "find", arguments: { order: 7 } }] },
  ];
  const toolMocks = [
    { tool: "find", error: "The shop is down.", times: 1 },
    { tool: "find", when: { order: 7 }, result: { days: 12 }, required: true },
  ];
  const user = { goal: "Get order 7 refunded.", knows: "The order is 7.", persona: "Curt.", model: modelId };
  await addCases(api, { suiteId }, [
    { input: null, expectedOutput: null, history, turns, toolMocks, metrics: [{ name: "TaskCompletion" }] },
    { expectedOutput: null, user, rubric: "Finds the order.", metrics: [{ name: "GEval" }] },
  ]);
  const { caseRuns } = await runToEnd(api, { suiteId });
  const score = { metric: "Contains", label: "agrees", turn: 1 };
  for (const passed of [true, false]) await create(api, "Review", { caseRunId: caseRuns[0].id, ...score, passed });
}

/** A file's own experiment, whose variants have prompts, on a sample of its cases. */
export async function addFileExperiment({ api, modelUrl }: Stage): Promise<void> {
  const file = {
    name: "From a file",
    models: { own: { baseUrl: modelUrl, api: "responses", apiKey: "a-key", inputPrice: 1, outputPrice: 1 } },
    target: { model: "own" },
    matrix: { prompt: ["{{input}}", "Answer briefly: {{input}}"] },
    metrics: ["Contains"],
    cases: ["Hello", "Good morning"].map((input) => ({ name: input, input, expectedOutput: "OK" })),
  };
  const variants = "{ experiment { variants { run { id } } } }";
  const { experiment } = await mutate(api, "runSuiteFile", { file, limit: 1, maxCost: 1 }, variants);
  for (const { run } of experiment.variants) await finished(api, run.id);
}

/** A run that a model's monthly budget stopped, and the alerts of that. */
export async function addSpentBudget({ api, ids, modelUrl }: Stage): Promise<void> {
  const budget = { inputPrice: 1e6, outputPrice: 0, monthlyBudget: 1 };
  const modelId = await create(api, "Model", { name: "Dear", baseUrl: modelUrl, model: "scripted", ...budget });
  const targetId = await create(api, "Agent", { name: "Spender", modelId });
  await addCases(api, { targetId });
  await runToEnd(api, { targetId });
  await runToEnd(api, { targetId });
  await delivery(api, ids.webhook, "BUDGET_EXCEEDED");
}

/** A canary, once its verdict has been delivered. */
export async function addCanary({ api, ids }: Stage): Promise<void> {
  await update(api, "Suite", ids.suite, { canaryEnabled: true, canaryFailOn: "SIGNIFICANT" });
  await update(api, "Agent", ids.agent, { instructions: "Be briefer." });
  await delivery(api, ids.webhook, "CANARY_DECIDED");
}
