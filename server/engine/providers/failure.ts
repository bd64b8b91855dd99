import { Fault, type FaultCode } from "../../platform/core/fault.ts";
import { isJsonObject, type Json } from "../../platform/core/json.ts";
import { retryAfterMs } from "../../platform/outbound/headers.ts";
import type { ConnectionError, OutboundReply } from "../../platform/outbound/outbound.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { excerpt, shownUrl } from "../../platform/outbound/secrets.ts";
import type { Problem } from "./formats/types.ts";
import type { Credentials, ModelSettings } from "./types.ts";

/** For each way in which a model call fails: what happened, and what to do. */
const EXPLANATIONS = {
  MODEL_AUTH: ["was refused access", "Check the model's key and headers."],
  MODEL_QUOTA: ["is out of quota or credit", "Add credit or raise the quota, then run again."],
  MODEL_RATE_LIMITED: ["is still rate limited", "Lower the model's concurrency, or run again later."],
  MODEL_UNAVAILABLE: ["is unavailable", "Check that its server is running and that the base URL is right."],
  MODEL_REJECTED: ["refused the request", "Check the base URL, the model name and the parameters."],
  CONTENT_FILTERED: ["blocked the request or the reply", "Reword the case, or relax the provider's content filter."],
  CONTEXT_OVERFLOW: ["cannot take a request this long", "Shorten the case, or use a model with a larger context."],
  BAD_REPLY: ["did not send a model's reply", "Check the model's api, and its base URL, which often ends in /v1."],
  TRUNCATED: ["may not have finished its reply", "Run the case again, and look that reason up in the provider's docs."],
} as const satisfies Partial<Record<FaultCode, readonly [string, string]>>;

/** One failed attempt. */
export interface Failure {
  code: keyof typeof EXPLANATIONS;
  /** Null when no reply came. */
  status: number | null;
  /** The server's own words, or the network's. They may hold secrets. */
  said: string;
  /** The body field that the server blames. */
  param?: string;
  retryAfterMs?: number;
  /** Set when no connection could be made. */
  unreachable?: boolean;
  /** Set when no connection can be made until someone mends a certificate or a proxy. */
  isLasting?: boolean;
  /** Set when the server rejected what the model wrote, and not the request. */
  isBadGeneration?: boolean;
  /** What to do, in place of the usual advice for the code. */
  advice?: string;
}

/** Enough for any real message, and it bounds the work of matching patterns. */
const SAID_LENGTH = 20_000;

const QUOTA = /insufficient_quota|billing_(?:hard_limit|not_active)|credit balance|insufficient (?:credits|balance)/i;
const FILTER = /content[_ ](?:filter|policy|management policy)|ResponsibleAIPolicy|moderation|flagged/i;
const OVERFLOW =
  /context[_ ](?:length|size|window)|maximum model length|(?:prompt|input) is too long|request too large/i;
/** llama.cpp answers 500 to some requests that it will never take. */
const NEVER_TAKEN = /requires --|unsupported param/i;
const BAD_KEY = /invalid_api_key|api key not valid|(?:incorrect|invalid) api key/i;
/** Groq checks a model's tool calls and JSON, and answers 400 when they are wrong. */
const BAD_GENERATIONS = new Set(["tool_use_failed", "json_validate_failed", "output_parse_failed"]);
export const ASKS_FOR_RESPONSES: RegExp = /(?:use|only supported in) (?:the )?\/?(?:v1\/responses|Responses API)/i;

/** Reads an error reply to a request that had these optional `parameters`. */
export function failureOfReply({ status, headers, text }: OutboundReply, parameters: string[] = []): Failure {
  const failure = {
    ...failureOf(status, parseJson(text) ?? text),
    retryAfterMs: retryAfterMs((name) => headers[name]),
  };
  // OpenAI answers 403 to a parameter that the model does not allow, though the key is good.
  const blamesParameter =
    status === 403 && parameters.some((name) => name === failure.param || mentions(failure.said, name));
  return failure.code === "MODEL_AUTH" && blamesParameter ? { ...failure, code: "MODEL_REJECTED" } : failure;
}

export function failureOfProblem(problem: Problem): Failure {
  return "error" in problem ? failureOf(200, problem) : { ...problem, status: 200 };
}

export function failureOfConnection({ message, stage, remedy }: ConnectionError): Failure {
  const failure = { code: "MODEL_UNAVAILABLE", status: null, said: message, unreachable: stage === "unsent" } as const;
  return remedy ? { ...failure, isLasting: true, advice: remedy } : failure;
}

/** Names that are also plain words, such as `stop` and `user`, count only when they are quoted or follow a colon. */
export function mentions(said: string, name: string): boolean {
  if (name.length > 5 || name.includes("_")) return said.split(/\W+/).includes(name);
  return [`'${name}'`, `"${name}"`, `\`${name}\``, `: ${name} `].some((form) => `${said} `.includes(form));
}

/** Servers agree on little, so this goes by the status and by what the body says. */
function failureOf(httpStatus: number, body: Json | undefined): Failure {
  const error = errorIn(body);
  const fields = isJsonObject(error) ? error : {};
  // A gateway that has already answered 200 puts the real status in the body.
  const status = httpStatus < 300 && /^[45]\d\d$/.test(String(fields.code)) ? Number(fields.code) : httpStatus;
  const said = wordsOf(error).slice(0, SAID_LENGTH);
  const labels = [fields.code, fields.type].filter((label) => typeof label === "string");
  if (BAD_GENERATIONS.has(String(fields.code))) {
    const advice = "The model wrote an invalid tool call or invalid JSON each time. Try a stronger model.";
    return { code: "MODEL_REJECTED", status, said, isBadGeneration: true, advice };
  }
  return {
    code: codeOf(status, `${labels.join(" ")} ${said}`),
    status,
    said: status >= 300 && status < 400 ? "a redirect, which Proofrun does not follow" : said,
    param: typeof fields.param === "string" ? fields.param : undefined,
    ...(ASKS_FOR_RESPONSES.test(said) && { advice: "Set the model's api to responses." }),
  };
}

export function faultOf(
  failure: Failure,
  model: Pick<ModelSettings, "name" | "baseUrl">,
  credentials: Credentials,
  attempts: number,
): Fault {
  const [usually, advice] = EXPLANATIONS[failure.code];
  const happened = failure.isLasting ? "was not called" : usually;
  const details = [failure.status && `HTTP ${failure.status}`, excerpt(failure.said, credentials)].filter(Boolean);
  const tried = attempts > 1 ? ` after ${attempts} attempts` : "";
  return new Fault(
    failure.code,
    `The model "${model.name}" at ${shownUrl(model.baseUrl)} ${happened}${tried} (${details.join(": ")}). ${failure.advice ?? advice}`,
  );
}

function codeOf(status: number, text: string): Failure["code"] {
  if (status === 402 || QUOTA.test(text)) return "MODEL_QUOTA";
  if (status === 401 || BAD_KEY.test(text)) return "MODEL_AUTH";
  // OpenAI answers 429 to a request that is larger than a whole minute's allowance. Waiting cannot help that.
  if (status === 429) return /request too large/i.test(text) ? "CONTEXT_OVERFLOW" : "MODEL_RATE_LIMITED";
  if (status === 413 || OVERFLOW.test(text)) return "CONTEXT_OVERFLOW";
  if (status < 500 && FILTER.test(text)) return "CONTENT_FILTERED";
  if (status === 403) return "MODEL_AUTH";
  if (status < 300) {
    if (/rate[_ ]limit/i.test(text)) return "MODEL_RATE_LIMITED";
    return /overloaded|server_error|unavailable|timed? ?out/i.test(text) ? "MODEL_UNAVAILABLE" : "MODEL_REJECTED";
  }
  const mayPass = status === 408 || status === 409 || (status >= 500 && status !== 501);
  return mayPass && !NEVER_TAKEN.test(text) ? "MODEL_UNAVAILABLE" : "MODEL_REJECTED";
}

/** Most servers nest the error under `error`. Older vLLM does not, and FastAPI uses `detail`. */
function errorIn(body: Json | undefined): Json | undefined {
  if (Array.isArray(body)) return isJsonObject(body[0]) ? (body[0].error ?? body) : body;
  return isJsonObject(body) ? (body.error ?? body.detail ?? body) : body;
}

function wordsOf(error: Json | undefined): string {
  if (error === undefined || typeof error === "string") return error ?? "";
  if (!isJsonObject(error) || typeof error.message !== "string") {
    // A validation error echoes the request as `input`, which would seem to name every parameter.
    return JSON.stringify(error, (key, value) => (key === "input" ? undefined : value));
  }
  // OpenRouter's own message is general; the provider's is in the metadata.
  const raw = isJsonObject(error.metadata) ? error.metadata.raw : undefined;
  return typeof raw === "string" ? `${error.message}: ${raw}` : error.message;
}
