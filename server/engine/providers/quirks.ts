import type { Json } from "../../platform/core/json.ts";
import { ASKS_FOR_RESPONSES, type Failure, mentions } from "./failure.ts";
import { BOUNDS } from "./formats/schema-bounds.ts";
import type { Api, WireRequest } from "./formats/types.ts";
import type { ModelSettings } from "./types.ts";

/**
 * What a server has turned out to need, learned from its own errors and never from a model's name. A parameter is
 * kept with its value, so that a corrected value is tried afresh.
 */
export type Quirk =
  | "wants responses"
  | "only streams"
  | "wants top_p 1"
  | "no schema bounds"
  | "no json_schema"
  | "no json_object"
  | "ignores json_schema"
  | "no system role"
  | "no native turns"
  | "max_tokens renamed"
  | "max_completion_tokens renamed"
  | `no ${string}=${string}`;

export type Has = (quirk: Quirk) => boolean;

/** A request that a server refused, and the quirks that it already allowed for. */
export interface Refused {
  model: ModelSettings;
  api: Api;
  wire: WireRequest;
  has: Has;
}

export const OTHER_NAME = { max_tokens: "max_completion_tokens", max_completion_tokens: "max_tokens" } as const;

const ASKS_FOR_STREAM =
  /stream\W* (?:must|has to) be (?:set to )?\W?true|only supports? stream|stream(?:ing)? is required/i;
const GREEDY = /top_p must be 1 when using greedy/i;
const ABOUT_FORMAT =
  /(?:response|output|output_config|text)[_. ]format|output_config:|json[_ ](?:schema|object|mode)|structured[_ ]output|grammar|guided/i;
const ABOUT_SYSTEM_ROLE =
  /(?:system|developer) (?:role|message|prompt|instruction)s? .{0,20}not (?:supported|enabled|allowed)|not support '?system|roles must alternate/i;
const ABOUT_MESSAGES = /messages(?:[.[]|\W+)\d|reasoning_content/;
const UNSUPPORTED =
  /unsupported|(?:not|n't) support|unrecognized|unknown|unexpected|deprecated|not (?:permitted|allowed)|extra_forbidden/i;

/** The quirk that would explain a failure, if the error names one. */
export function quirkBehind(failure: Failure, refused: Refused): Quirk | null {
  // Some servers answer 500 when they cannot compile a schema or apply their chat template.
  if (failure.code !== "MODEL_REJECTED" && failure.status !== 500) return null;
  const { model, api, wire, has } = refused;
  const said = `${failure.param ?? ""} ${failure.said}`;

  if (model.api === null && api === "chat" && ASKS_FOR_RESPONSES.test(said)) return "wants responses";
  if (!wire.stream && ASKS_FOR_STREAM.test(said)) return "only streams";
  if (wire.output && !has("no json_schema") && !has("no schema bounds")) {
    if (/schema/i.test(said) && BOUNDS.some((bound) => mentions(said, bound))) return "no schema bounds";
  }
  if (wire.output && ABOUT_FORMAT.test(said)) return has("no json_schema") ? "no json_object" : "no json_schema";
  if (!has("no system role") && ABOUT_SYSTEM_ROLE.test(said)) {
    if (wire.output || wire.messages.some(({ role }) => role === "system")) return "no system role";
  }
  if (failure.code !== "MODEL_REJECTED") return null;
  if (refusesNativeTurns(failure, api)) {
    if (wire.messages.some((message) => message.role === "assistant" && message.native)) return "no native turns";
  }
  return parameterQuirk(said, failure.param, refused);
}

/** Some servers refuse, in an earlier message, a field that they wrote there themselves. */
export function refusesNativeTurns({ code, said }: Failure, api: Api): boolean {
  return code === "MODEL_REJECTED" && api === "chat" && ABOUT_MESSAGES.test(said) && UNSUPPORTED.test(said);
}

function parameterQuirk(said: string, blamed: string | undefined, { model, wire, has }: Refused): Quirk | null {
  const { parameters } = wire;
  const isOwn = (name: string) =>
    isTokenLimit(name) ? Object.keys(model.parameters).some(isTokenLimit) : Object.hasOwn(model.parameters, name);
  // Mistral refuses a temperature of 0 by naming `top_p`, whose default is not 1 for every model.
  if (GREEDY.test(said) && parameters.temperature === 0) {
    if (!isOwn("top_p")) return "wants top_p 1";
    return isOwn("temperature") ? null : withoutParameter("temperature", 0);
  }

  const sent = Object.keys(parameters);
  const named = sent.filter((name) => mentions(said, name));
  // Where two parameters conflict, the one that Proofrun chose gives way.
  const name = sent.find((name) => name === blamed) ?? named.find((name) => !isOwn(name)) ?? named[0];
  if (name === undefined) return null;
  if (isTokenLimit(name) && UNSUPPORTED.test(said) && !has(`${name} renamed`) && !has(`${OTHER_NAME[name]} renamed`)) {
    return `${name} renamed`;
  }
  // A value that the user set and the server finds out of range is a mistake to report, not a quirk to work around.
  return !isOwn(name) || UNSUPPORTED.test(said) ? withoutParameter(name, parameters[name]) : null;
}

export function withoutParameter(name: string, value: Json | undefined): Quirk {
  return `no ${name}=${JSON.stringify(value)}`;
}

export function isTokenLimit(name: string): name is keyof typeof OTHER_NAME {
  return Object.hasOwn(OTHER_NAME, name);
}
