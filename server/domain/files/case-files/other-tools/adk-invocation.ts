import { isJsonObject, type Json, type JsonObject } from "../../../../platform/core/json.ts";
import { asText } from "../../../../platform/core/json-path.ts";
import { LIMITS } from "../../../../platform/core/limits.ts";
import type { RealCall } from "../../../catalog/replay/mocks.ts";

/** One turn of an ADK conversation. */
export interface Invocation {
  input: string;
  reference: string;
  calls: RealCall[];
  /** As choices of GEval. */
  rubrics: JsonObject[];
  hasMedia: boolean;
}

/** ADK makes these calls itself, and leaves them out of a trajectory. */
const OWN_CALLS = ["adk_request_confirmation", "adk_request_credential"];

/** ADK reads every field in snake case and in camel case, and writes null for those that are not set. */
export function spelt(object: Json | undefined, field: string): NonNullable<Json> | undefined {
  if (!isJsonObject(object)) return undefined;
  return object[field] ?? object[field.replace(/_(\w)/g, (_, letter) => letter.toUpperCase())] ?? undefined;
}

export function invocationOf(given: Json): Invocation {
  const query = spelt(given, "query");
  if (query !== undefined) return oldInvocation(given, asText(query));

  const data = spelt(given, "intermediate_data");
  const ofEvents = listAt(data, "invocation_events").flatMap((event) => listAt(spelt(event, "content"), "parts"));
  const inEvents = (field: string) => ofEvents.flatMap((part) => spelt(part, field) ?? []);
  const responses = [...listAt(data, "tool_responses"), ...inEvents("function_response")];
  const calls = [...listAt(data, "tool_uses"), ...inEvents("function_call")].map((call) => {
    const isItsOwn = (response: Json) => ["name", "id"].every((field) => spelt(response, field) === spelt(call, field));
    const at = responses.findIndex(isItsOwn);
    const [response] = at < 0 ? [] : responses.splice(at, 1);
    return callOf(spelt(call, "name"), spelt(call, "args"), spelt(response, "response"));
  });
  const said = listAt(spelt(given, "user_content"), "parts");
  const hasMedia = said.some((part) => spelt(part, "text") === undefined);
  return {
    input: textOf(said) || (hasMedia ? "(no text)" : ""),
    reference: textOf(listAt(spelt(given, "final_response"), "parts")),
    calls: calls.filter(({ name }) => !OWN_CALLS.includes(name)),
    rubrics: rubricsOf(given),
    hasMedia,
  };
}

function oldInvocation(given: Json, input: string): Invocation {
  const calls = listAt(given, "expected_tool_use").map((use) =>
    callOf(spelt(use, "tool_name"), spelt(use, "tool_input"), spelt(use, "mock_tool_output")),
  );
  return { input, reference: asText(spelt(given, "reference") ?? "").trim(), calls, rubrics: [], hasMedia: false };
}

export function rubricsOf(owner: Json): JsonObject[] {
  return listAt(owner, "rubrics").map((rubric, index) => ({
    name: "GEval",
    label: asText(spelt(rubric, "rubric_id") ?? `rubric ${index + 1}`).slice(0, LIMITS.labelLength),
    options: { rubric: spelt(spelt(rubric, "rubric_content"), "text_property") ?? null },
  }));
}

function callOf(name: Json | undefined, given: Json | undefined, result: Json | undefined): RealCall {
  return {
    name: asText(name ?? ""),
    arguments: isJsonObject(given) ? given : {},
    result: result === undefined ? undefined : { role: "tool", content: asText(result) },
  };
}

function listAt(object: Json | undefined, field: string): Json[] {
  return [spelt(object, field) ?? []].flat();
}

function textOf(parts: Json[]): string {
  const spoken = parts.filter((part) => !spelt(part, "thought"));
  return spoken
    .flatMap((part) => spelt(part, "text") ?? [])
    .map(asText)
    .join("\n")
    .trim();
}
