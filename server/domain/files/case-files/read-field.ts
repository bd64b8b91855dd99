import type { Json } from "../../../platform/core/json.ts";
import { asText } from "../../../platform/core/json-path.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { type CaseField, DEEPEVAL_ONLY_NAMES, plainName } from "./fields/columns.ts";
import { asToolMocks, asTurns } from "./fields/conversations.ts";
import { asMessages, isChat } from "./fields/messages.ts";
import {
  asBoolean,
  asCommaList,
  asList,
  asMetric,
  asNumber,
  asObject,
  asToolCall,
  BadValue,
  decoded,
} from "./fields/values.ts";
import { nameFrom } from "./keys.ts";
import { columnOf, type Mapping } from "./mapping.ts";
import { looksLikeAssertion } from "./other-tools/promptfoo/assertions.ts";

export interface FieldReading extends Mapping {
  isTable: boolean;
  note(message: string): void;
}

const NOWHERE = /(?!)/;

/** A column's value as its field holds it. An input that is a chat stays a list of messages. */
export function readField(field: CaseField, value: Json, reading: FieldReading): Json {
  const { convention, isTable } = reading;
  switch (field) {
    case "input":
      return readInput(value, isTable && convention !== "proofrun" ? decoded(value) : value);
    case "expectedOutput":
      return readExpected(value, reading);
    case "key":
    case "judgeModelId":
      return asText(value).trim();
    case "name": {
      const name = asText(value).trim();
      return name.length > LIMITS.nameLength ? nameFrom(name) : name;
    }
    case "rubric":
      return Array.isArray(value) ? value.map(asText).join("\n") : asText(value);
    case "history":
      return asMessages(decoded(value));
    case "turns":
      return asTurns(value);
    case "toolMocks":
      return asToolMocks(value);
    case "context":
      return readContext(value, reading);
    case "expectedToolCalls":
      return asList(value, /[,;\n]/).map(asToolCall);
    case "metrics":
      return asList(value, /[,;\n]/).map(asMetric);
    case "tags":
      return convention === "promptfoo" ? asCommaList(value) : asList(value, /[,;\n]/).map(asText);
    case "expectedStatus":
      return asNumber(value);
    case "mustPass":
    case "enabled":
      return asBoolean(value);
    default:
      return asObject(value);
  }
}

function readInput(value: Json, structure: Json): Json {
  if (isChat(structure)) return [structure].flat();
  if (Array.isArray(value))
    throw new BadValue("Must be text or a list of chat messages. Give each prompt its own case.");
  return asText(value);
}

function readExpected(value: Json, { convention, destinations, note }: FieldReading): string {
  if (convention === "plain" && typeof value === "string" && looksLikeAssertion(value)) {
    note("The expected output looks like a promptfoo assertion. If it is one, use --map assertions=COLUMN.");
  }
  // Under these names a list holds the acceptable answers. Under any other, the list is itself the answer.
  const offersChoice = /(ideal|answers|truths)$/i.test(columnOf("expectedOutput", destinations) ?? "");
  const choices = offersChoice ? decoded(value) : null;
  if (!Array.isArray(choices)) return asText(value);
  if (choices.length <= 1) return asText(choices[0] ?? "");
  note("Several answers are acceptable. The expected output lists them all, which suits GEval but not ExactMatch.");
  return ["Any one of these answers:", ...choices.map((choice) => `- ${asText(choice)}`)].join("\n");
}

function readContext(value: Json, { convention, destinations }: FieldReading): string[] {
  if (convention !== "deepeval") return asList(value, /\n/).map(asText);
  // DeepEval joins items with "|". A line that starts with one is part of a Markdown table.
  const isJoined = typeof value === "string" && /\|/.test(value) && !/^\|/m.test(value);
  const isItsOwn = [...destinations.keys()].some((column) => DEEPEVAL_ONLY_NAMES.includes(plainName(column)));
  const separator = isJoined ? /\|/ : isItsOwn ? NOWHERE : /\n/;
  return asList(value, separator).map((item) =>
    asText(item).replace(/^deepeval_source=(.*?),deepeval_context=/s, "$1: "),
  );
}
