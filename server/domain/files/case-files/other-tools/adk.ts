import { isJsonObject, type Json, type JsonObject } from "../../../../platform/core/json.ts";
import { asText } from "../../../../platform/core/json-path.ts";
import { mocksOf } from "../../../catalog/replay/mocks.ts";
import { columnsOf } from "../formats/objects.ts";
import { invalidAt } from "../formats/problems.ts";
import type { FileRecord, RecordList, Records } from "../formats/types.ts";
import { type Invocation, invocationOf, rubricsOf, spelt } from "./adk-invocation.ts";

const NOTES = [
  "Answers are judged by GEval against ADK's reference, in place of its ROUGE score.",
  "Tool calls must be exactly the expected ones, as by ADK's default, except that a call may have more arguments.",
];

export function casesInEvalSet(document: Json): RecordList | undefined {
  if (!isJsonObject(document)) return undefined;
  const name = ["eval_cases", "evalCases"].find((each) => Array.isArray(document[each]));
  return name ? { name, items: document[name] as Json[], siblings: {} } : undefined;
}

/** An eval set has cases with ids. Its old form has `data` with queries, and a test file is a bare list of queries. */
export function isAdk({ unit, columns, records }: Records): boolean {
  const has = (...names: string[]) => names.some((name) => columns.includes(name));
  const hasQueries = records.every(
    ({ values: { data } }) => Array.isArray(data) && isJsonObject(data[0]) && "query" in data[0],
  );
  const hasIds = has("eval_id", "evalId") && has("conversation", "conversation_scenario", "conversationScenario");
  return unit !== "row" && (hasIds || hasQueries || (has("query") && has("expected_tool_use")));
}

/** Google's Agent Development Kit. */
export function adkRecords(file: Records): Records {
  const isOneSession = file.columns.includes("query") && file.records.length > 1;
  const cases = file.columns.includes("query")
    ? [{ row: file.records[0]?.row ?? 1, values: { data: file.records.map(({ values }) => values) } }]
    : file.records;
  const records = cases.map((evalCase) => recordOf(evalCase, file));
  const notes = isOneSession ? [...NOTES, "The queries are the turns of one conversation, as they are in ADK."] : NOTES;
  return { ...file, records, columns: columnsOf(records), notes };
}

function recordOf({ row, values }: FileRecord, { unit }: Records): FileRecord {
  const id = spelt(values, "eval_id") ?? values.name ?? null;
  const invocations = [values.conversation ?? values.data ?? []].flat().map(invocationOf);
  const scenario = spelt(values, "conversation_scenario");
  if (invocations.length === 0 && !scenario) throw invalidAt(unit, row, "Has neither a conversation nor a scenario.");
  const session = spelt(values, "session_input") ?? spelt(values, "initial_session");
  const finalState = spelt(values, "final_session_state") ?? {};
  const checksState = Object.keys(finalState).length > 0;
  const hasMedia = invocations.some((each) => each.hasMedia);
  const hasEvents = [spelt(session, "events") ?? []].flat().length > 0;
  const notes = [
    hasMedia && "A message holds more than text, so the case is disabled.",
    hasEvents && "The session starts with events, which are not imported, so the case is disabled.",
    checksState && "The final session state is not checked. It is kept in metadata.notImported.",
  ];
  const rubrics = rubricsOf(values);
  const fields: JsonObject = {
    key: id,
    name: id,
    ...(scenario ? simulated(scenario, rubrics) : scripted(invocations, rubrics)),
    variables: spelt(session, "state") ?? null,
    toolMocks: mocksOf(
      invocations.flatMap(({ calls }) => calls),
      0,
    ).map((mock) => ({ ...mock })),
    ...(checksState && { metadata: { notImported: { assert: [{ type: "final_session_state", value: finalState }] } } }),
    ...((hasMedia || hasEvents) && { enabled: false }),
  };
  return { row, values: fields, notes: notes.filter((note) => note !== false) };
}

function scripted(invocations: Invocation[], rubrics: JsonObject[]): JsonObject {
  const turns = invocations.map(({ input, reference, calls, rubrics: own }) => ({
    input,
    expectedOutput: reference || null,
    expectedToolCalls: calls.map(({ name, arguments: given }) => ({ name, arguments: given })),
    metrics: [
      { name: "ToolCorrectness", options: { mode: "exact" } },
      ...(reference ? [{ name: "GEval" }] : []),
      ...rubrics,
      ...own,
    ],
  }));
  return turns.length === 1 && turns[0]?.expectedOutput ? turns[0] : { turns };
}

function simulated(scenario: Json, rubrics: JsonObject[]): JsonObject {
  const persona = spelt(scenario, "user_persona") ?? null;
  return {
    input: spelt(scenario, "starting_prompt") ?? null,
    user: {
      goal: spelt(scenario, "conversation_plan") ?? null,
      persona: persona && asText(spelt(persona, "description") ?? persona),
    },
    metrics: [{ name: "TaskCompletion" }, ...rubrics],
  };
}
