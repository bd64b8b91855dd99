import type { JsonObject } from "../../platform/core/json.ts";
import type { Warning } from "../../platform/core/warning.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import type { Outcome } from "./attempt.ts";
import type { Call } from "./call.ts";
import { failureOfProblem } from "./failure.ts";
import { wholeBody } from "./formats/index.ts";
import type { WireFormat } from "./formats/types.ts";
import { type Quirk, quirkBehind, type Refused } from "./quirks.ts";
import { splitReasoning } from "./reasoning.ts";
import type { ModelServer } from "./server.ts";
import { withOwnNames } from "./tool-names.ts";
import type { ChatReply, ChatRequest, ModelSettings } from "./types.ts";
import { fitRequest } from "./wire-request.ts";

/** How often a model may try again after its server has rejected what it wrote. */
const REGENERATIONS = 2;

/** A chat request that adapts to its server. A guess is shared with other calls only once acting on it has worked. */
export function chatCall(model: ModelSettings, request: ChatRequest, server: ModelServer): Call<ChatReply> {
  const { tools = [] } = request;
  const known = tools.length > 0 ? server.quirks.withTools : server.quirks.withoutTools;
  const guesses = new Set<Quirk>();
  if (request.stepDown && known.has("ignores json_schema")) guesses.add("no json_schema");
  let last: Refused;
  let regenerations = 0;

  return {
    nextRequest() {
      // A copy, since other calls may learn more while this one is in flight.
      const assumed = new Set([...known, ...guesses]);
      const has = (quirk: Quirk) => assumed.has(quirk);
      const { format, wire, dropped } = fitRequest(model, request, has);
      const body = format.writeBody(wire);
      last = { model, api: format.api, wire, has };

      function read(text: string): Outcome<ChatReply> {
        const outcome = readChat(format, text, model);
        if (outcome.failure) return outcome;
        const reply = outcome.value;
        reply.truncated ||= usedUpLimit(body, reply);
        for (const quirk of learnedFrom(request, reply, guesses)) known.add(quirk);
        reply.toolCalls = withOwnNames(reply.toolCalls, tools);
        reply.warnings = dropped.map((name) => notSent(model, name));
        if (regenerations > 0 && tools.length > 0) reply.warnings.push(regenerated(model));
        return outcome;
      }
      const { path, headers } = format;
      return { path, headers, body, parameters: Object.keys(wire.parameters), read };
    },

    adaptsTo(failure) {
      if (failure.isBadGeneration) return ++regenerations <= REGENERATIONS;
      const quirk = quirkBehind(failure, last);
      if (!quirk || last.has(quirk)) return false;
      guesses.add(quirk);
      return true;
    },
  };
}

function readChat(format: WireFormat, text: string, model: ModelSettings): Outcome<ChatReply> {
  const whole = wholeBody(format, text);
  if (whole.problem) return { failure: failureOfProblem(whole.problem) };
  const reading = format.readReply(whole.body, model);
  if (reading.problem)
    return { failure: failureOfProblem(reading.problem), usage: format.readUsage(whole.body, model) };
  const { content, reasoning, toolCalls, usage } = reading.reply;
  const written = [reasoning, content, ...toolCalls.map((call) => call.arguments)].join("");
  return { value: reading.reply, usage, written };
}

/** On Responses, llama.cpp's server calls a reply completed even when the limit has cut it off. */
function usedUpLimit({ max_output_tokens: limit }: JsonObject, { usage }: ChatReply): boolean {
  return typeof limit === "number" && usage.outputTokens >= limit;
}

function learnedFrom(request: ChatRequest, reply: ChatReply, guesses: Set<Quirk>): Quirk[] {
  const isInVain = request.stepDown && parseJson(reply.content) === undefined;
  const confirmed = isInVain ? [] : [...guesses];
  return request.schema && isNotJson(reply) ? [...confirmed, "ignores json_schema"] : confirmed;
}

/** Whether a whole reply shows that the server did not hold the model to a schema. */
function isNotJson({ content, truncated, refusal }: ChatReply): boolean {
  if (!content || truncated || refusal !== null || parseJson(content) !== undefined) return false;
  return parseJson(splitReasoning(content).answer) === undefined;
}

function notSent(model: ModelSettings, parameter: string): Warning {
  return {
    code: "PARAMETER_NOT_SENT",
    message: `The server of the model "${model.name}" refused the parameter ${parameter}, so the model was asked without it. Remove the parameter, or choose an api that takes it.`,
  };
}

function regenerated(model: ModelSettings): Warning {
  return {
    code: "REPLY_REGENERATED",
    message: `The server of the model "${model.name}" rejected a tool call that the model wrote, so the model was asked again and only that reply was scored. Your users would meet the error unless your agent also retries.`,
  };
}
