// Cases of the size that people really run, and the stand-ins that answer and judge them.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { chunks } from "../../../server/platform/core/batch.ts";
import type { Api } from "../../../test/support/api.ts";
import type { CompletionBody } from "../../../test/support/model-server.ts";
import { create } from "../../chaos/trial.ts";
import { CONCURRENCY, EXPECTED, questions } from "../workload.ts";
import { prose } from "./prose.ts";

const TOOLS = Array.from({ length: 9 }, (_, index) => `look_up_${index}`);
const CASES_PER_REQUEST = 20;

/** A large RAG run is a small one that was really run, and copies of its case runs. */
export const RAG_CASES = 20_000;
export const REAL_RAG_CASES = 500;

/** Lends `work` the URL of a server in this process, which answers each JSON body with another. */
export async function withStandIn<Body, T>(
  reply: (body: Body) => unknown,
  work: (url: string) => Promise<T>,
): Promise<T> {
  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const body = reply((await json(request)) as Body);
    response.setHeader("content-type", "application/json").end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return work(`http://127.0.0.1:${(server.address() as AddressInfo).port}`).finally(() => server.close());
}

export function completion(message: { content: string } | { tool_calls: object[] }): object {
  const choice = { index: 0, finish_reason: "content" in message ? "stop" : "tool_calls", message };
  return { model: "stand-in", choices: [choice], usage: { prompt_tokens: 20, completion_tokens: 10 } };
}

/** No answer and no reason is ever the same twice, as with a real model. */
let replies = 0;
const fresh = (length: number) => prose(`reply ${replies++}`, length);
const newAnswer = () => `It is ${EXPECTED}. ${fresh(400)}`;

function callTools({ messages }: CompletionBody): object {
  if (messages.some(({ role }) => role === "tool")) return completion({ content: newAnswer() });
  return completion({ tool_calls: TOOLS.map((name) => ({ id: name, function: { name, arguments: "{}" } })) });
}

/** Lends `work` the id of an agent that calls nine tools in each case, and gets 20 KB from each. */
export function withToolAgent<T>(api: Api, count: number, work: (targetId: string) => Promise<T>): Promise<T> {
  return withStandIn(callTools, async (url) => {
    const tools = TOOLS.map((name) => ({ name, description: "Looks something up." }));
    const targetId = await create(api, "Agent", { name: "Researcher", modelId: await addModel(api, url), tools });
    await addCases(api, targetId, count, (input) => ({
      toolResults: Object.fromEntries(TOOLS.map((tool) => [tool, prose(input + tool, 20_000)])),
      expectedOutput: EXPECTED,
      metrics: [{ name: "Contains" }],
    }));
    return work(targetId);
  });
}

const passagesFor = (input: string) => Array.from({ length: 8 }, (_, index) => prose(input + index, 1000));

export function answerOrJudge({ input, response_format }: CompletionBody): object {
  if (typeof input === "string") return { answer: newAnswer(), passages: passagesFor(input) };
  const items = Object.entries(Object(response_format?.json_schema?.schema.properties));
  const verdicts = items.map(([key, item]) => [
    key,
    { reason: fresh(80), verdict: Object(item).properties.verdict.enum[0] },
  ]);
  return completion({ content: JSON.stringify(Object.fromEntries(verdicts)) });
}

/** The same for an agent behind a URL that retrieves 8 KB, whose cases have 8 KB of context and three judged metrics. */
export function withRagAgent<T>(api: Api, count: number, work: (targetId: string) => Promise<T>): Promise<T> {
  return withStandIn(answerOrJudge, async (url) => {
    const judgeModelId = await addModel(api, url);
    const http = { url, outputPath: "answer", retrievedContextPath: "passages", safeToRepeat: true };
    const targetId = await create(api, "Agent", { name: "Librarian", http });
    const metrics = ["Faithfulness", "Hallucination", "AnswerRelevancy"].map((name) => ({ name }));
    await addCases(api, targetId, count, (input) => ({
      context: passagesFor(input),
      expectedOutput: EXPECTED,
      judgeModelId,
      metrics,
    }));
    return work(targetId);
  });
}

/** An agent on the model at `url`, whose short cases are scored by one metric. */
export async function addPlainAgent(api: Api, url: string, cases: number, metric: string): Promise<string> {
  const targetId = await create(api, "Agent", { name: url, modelId: await addModel(api, url) });
  await addCases(api, targetId, cases, () => ({ expectedOutput: EXPECTED, metrics: [{ name: metric }] }));
  return targetId;
}

function addModel(api: Api, url: string): Promise<string> {
  return create(api, "Model", { name: url, baseUrl: `${url}/v1`, model: "stand-in", concurrency: CONCURRENCY });
}

async function addCases(
  api: Api,
  targetId: string,
  count: number,
  fieldsFor: (input: string) => object,
): Promise<void> {
  for (const inputs of chunks(questions(count), CASES_PER_REQUEST)) {
    await api.graphql("mutation ($input: CreateTestCasesInput!) { createTestCases(input: $input) { id } }", {
      input: { targetId, cases: inputs.map((input) => ({ name: input, input, ...fieldsFor(input) })) },
    });
  }
}
