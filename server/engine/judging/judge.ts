import { messageOf } from "../../platform/core/errors.ts";
import { Fault } from "../../platform/core/fault.ts";
import { isJsonObject } from "../../platform/core/json.ts";
import { addUsage, NO_USAGE, type Usage } from "../../platform/core/usage.ts";
import { modelFingerprint } from "../providers/fingerprint.ts";
import type { ChatReply, ChatRequest, EmbeddingRequest, ModelSettings } from "../providers/types.ts";
import type { ItemsQuestion, Judge, Verdict } from "./plugin.ts";
import { itemsQuestions, type Question, ratingQuestion } from "./questions.ts";
import { quote } from "./reasons.ts";
import { findObject } from "./reply.ts";
import type { JudgingContext } from "./types.ts";
import { unreadFault } from "./unread.ts";

const ATTEMPTS = 3;
const MAX_ITEMS = 1000;
/** Stops a plugin that asks in a loop from spending without end. */
const MAX_QUESTIONS = 200;
const RAW_REPLY_LENGTH = 20_000;
const DECLINES = /^\W*(?:I['’]m sorry|I am sorry|Sorry|I (?:can['’]?t|cannot|won['’]t|(?:am|['’]m) unable))\b[^{]*$/i;

/** What the judge has done for one score so far. */
export interface JudgeRecord {
  /** The model that was asked, as its server names it. */
  modelName: string;
  usage: Usage;
  questions: number;
  cacheHits: number;
  /** The first question that failed. */
  failure: { fault: Fault; rawReply: string | null } | null;
}

export interface JudgeSession {
  judge: Judge;
  record: JudgeRecord;
  /** Resolves when no question is in flight, so that the record is complete. */
  settled(): Promise<unknown>;
}

/** The judge of one score. `metric` names the reply's schema. */
export function openJudge(
  metric: string,
  model: ModelSettings,
  { chat, embed, cache, limit }: JudgingContext,
): JudgeSession {
  const record: JudgeRecord = { modelName: model.model, usage: NO_USAGE, questions: 0, cacheHits: 0, failure: null };
  const asked: Promise<unknown>[] = [];

  function fail(fault: Fault, rawReply: string | null = null): never {
    record.failure ??= { fault, rawReply: rawReply?.slice(0, RAW_REPLY_LENGTH) ?? null };
    throw fault;
  }

  async function paidFor<T extends { usage: Usage }>(calling: Promise<T>): Promise<T> {
    const reply = await calling.catch((error: unknown) =>
      fail(error instanceof Fault ? error : new Fault("INTERNAL", `The call to the judge failed: ${messageOf(error)}`)),
    );
    record.usage = addUsage(record.usage, reply.usage);
    return reply;
  }

  async function call(request: ChatRequest): Promise<ChatReply> {
    const reply = await paidFor(chat(model, request, limit));
    if (reply.refusal) fail(refused(model, reply.refusal), reply.refusal);
    if (reply.truncated) fail(truncated(model), rawTextOf(reply));
    const unread = unreadFault(model, request, reply);
    if (unread) fail(unread);
    return reply;
  }

  async function answer<T>(question: Question<T>): Promise<T> {
    let request = requestFor(metric, question);
    const key = cache ? modelFingerprint(model, request) : "";
    // A cache that cannot be read costs a call, not the score.
    const stored = await cache?.get(key).catch(() => undefined);
    const remembered = isJsonObject(stored) ? question.read(stored) : undefined;
    if (remembered && remembered.problem === undefined) {
      record.cacheHits++;
      return remembered.value;
    }
    for (let attempt = 1; ; attempt++) {
      const reply = await call(request);
      const found = findObject(reply.content, question.prompt.user);
      const reading = found.problem === undefined ? question.read(found.value) : found;
      if (reading.problem === undefined) {
        if (found.problem === undefined) cache?.set(key, found.value);
        return reading.value;
      }
      if (attempt === ATTEMPTS) fail(unusable(model, reply.content, reading.problem), rawTextOf(reply));
      const stepDown = attempt === ATTEMPTS - 1 && found.problem !== undefined;
      request = { ...requestFor(metric, question, reading.problem), stepDown };
    }
  }

  async function counted<T>(start: () => Promise<T>): Promise<T> {
    if (record.questions === MAX_QUESTIONS) {
      fail(new Fault("METRIC_FAILED", `${metric} asked the judge more than ${MAX_QUESTIONS} questions for one score.`));
    }
    record.questions++;
    const answered = start();
    asked.push(answered);
    return answered;
  }

  function ask<T>(question: Question<T>): Promise<T> {
    return counted(() => answer(question));
  }

  async function vectorsOf(request: EmbeddingRequest): Promise<number[][]> {
    record.modelName = request.model ?? record.modelName;
    return (await counted(() => paidFor(embed(model, request, limit)))).vectors;
  }

  async function classify<Label extends string>(question: ItemsQuestion<Label>): Promise<Verdict<Label>[]> {
    if (question.items.length > MAX_ITEMS) fail(tooManyItems(metric, question.items.length));
    return (await Promise.all(itemsQuestions(question).map(ask))).flat();
  }

  return {
    judge: {
      classify: classify as Judge["classify"],
      rate: (question) => ask(ratingQuestion(question)),
      embed: vectorsOf,
    },
    record,
    settled: () => Promise.allSettled(asked),
  };
}

/** The unusable reply itself is not sent back: it may be long, and it may repeat text that was planted for the judge. */
function requestFor(metric: string, { prompt, schema }: Question<unknown>, problem?: string): ChatRequest {
  const correction = problem ? `\n\nYour last reply was unusable: ${problem}. Reply with the JSON object alone.` : "";
  return {
    messages: [
      { role: "system", content: prompt.system },
      { role: "user", content: prompt.user + correction.toWellFormed() },
    ],
    schema: { name: metric, schema },
    defaults: { temperature: 0 },
  };
}

function rawTextOf({ content, reasoning }: ChatReply): string {
  return content || (reasoning ?? "");
}

function refused(model: ModelSettings, words: string): Fault {
  return new Fault("JUDGE_REFUSED", `The judge "${model.name}" declined: ${quote(words)} Choose another judge.`);
}

function truncated(model: ModelSettings): Fault {
  return new Fault(
    "TRUNCATED",
    `A token limit cut off the reply of the judge "${model.name}". Raise max_tokens in the model's parameters or ` +
      "its server's context size. A reasoning model spends tokens before it answers.",
  );
}

function unusable(model: ModelSettings, content: string, problem: string): Fault {
  if (DECLINES.test(content)) return refused(model, content);
  return new Fault(
    "JUDGE_UNUSABLE",
    `The judge "${model.name}" gave no usable verdict in ${ATTEMPTS} tries. The last was unusable because ${problem}. ` +
      "Choose a stronger judge, or a server that enforces JSON schemas.",
  );
}

function tooManyItems(metric: string, count: number): Fault {
  return new Fault(
    "METRIC_FAILED",
    `${metric} would judge ${count} items, and the limit is ${MAX_ITEMS}. Shorten the text, or use GEval.`,
  );
}
