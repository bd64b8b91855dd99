// Makes up arguments for any operation, from its shape and from the names of its fields.
import type { Furniture } from "../furnish.ts";
import type { Operation, Shape } from "./operations.ts";

export type Path = (string | number)[];

/** The id of something in a workspace. A client's and a tenant's are Microsoft Entra's, and the others left out an app's. */
const ID = /^id$|^traceIds$|(?<!^client|^tenant|^thread|^user|^trace)(Id|_id)s?$/;

/** What an id stands for: the first match in the field's name, or for a bare `id`, in the operation's. */
const KINDS: [RegExp, keyof Furniture][] = [
  [/caseRun|^run_id$/i, "caseRun"],
  [/^itemId$/, "queueItem"],
  [/queue/i, "queue"],
  [/undoReview/, "review"],
  [/trace/i, "trace"],
  [/monitor/i, "monitor"],
  [/experiment/i, "experiment"],
  [/variant/i, "variant"],
  [/pairwise/i, "pairwise"],
  [/test_?case/i, "testCase"],
  [/version|before|after/i, "version"],
  [/delivery/i, "delivery"],
  [/webhook/i, "webhook"],
  [/project/i, "project"],
  [/promotion/i, "promotion"],
  [/model/i, "model"],
  [/token/i, "token"],
  [/^mutation \w+Member$/, "member"],
  [/eval_run/, "suiteRun"],
  [/suite/i, "suite"],
  [/run|baseline|candidate/i, "run"],
  [/team/i, "team"],
  [/workflow(_id)?$/i, "workflow"],
  [/./, "agent"],
];

/** Optional fields without which an operation would be refused before it looked at anything else. */
const USUALLY_NEEDED = /^(targetId|memberIds|expectedOutput|expected_output|metrics|workflow_target_id)$/;

export interface Setting {
  ids: Furniture;
  /** A server that the test started, for every field that takes a URL. */
  url: string;
}

/** The path to every field of an operation, at any depth. */
export function pathsOf(given: Shape, path: Path = []): Path[] {
  const { items, properties = {} } = firstOf(given);
  const inner = items ? [[0, items] as const] : Object.entries(properties);
  return inner.flatMap(([key, shape]) => [[...path, key], ...pathsOf(shape, [...path, key])]);
}

export function idPathsOf({ shape }: Operation): Path[] {
  // The ids in a history are those of its tool calls.
  const paths = pathsOf(shape).filter((path) => !path.includes("history"));
  return paths.filter((path) => ID.test(nameAt(path)) && nameAt(path).endsWith("s") === (path.at(-1) === 0));
}

/** The id that the field at `path` most likely stands for. */
export function likelyId(operation: Operation, { ids }: Setting, path: Path) {
  const name = nameAt(path) === "id" ? operation.name : nameAt(path);
  return ids[KINDS.find(([kind]) => kind.test(name))?.[1]];
}

function nameAt(path: Path) {
  return path.findLast((key) => typeof key === "string") ?? "";
}

/** Arguments with `value` at `at`, and around it what is required. `generous` adds what is usually needed too. */
export function argumentsFor(
  operation: Operation,
  setting: Setting,
  generous: boolean,
  at: Path = [],
  value?: unknown,
) {
  function fill(given: Shape, name: string, rest: Path | null): unknown {
    if (rest?.length === 0) return value;
    const { type, items, properties = {}, required = [], enum: choices } = firstOf(given);
    const towards = (key: string | number) => (rest?.[0] === key ? rest.slice(1) : null);
    if (name === "metrics" && !rest) return [firstOf(items ?? {}).properties ? { name: "Contains" } : "Contains"];
    if (name === "file") return { name: "From a file", target: { id: setting.ids.agent }, cases: [{ input: "Hello" }] };
    if (name === "variants") return [fill(items ?? {}, "variant", towards(0)), { name: "Another" }];
    if (items) return [fill(items, name, towards(0))];
    if (choices) return choices[0];
    if (ID.test(name)) return likelyId(operation, setting, [name]);
    if (/url$/i.test(name)) return setting.url;
    const plain = { string: TEXTS[name] ?? "Sample", integer: 1, number: 1, boolean: false }[[type].flat()[0] ?? ""];
    const keys = Object.keys(properties).filter(
      (key) => required.includes(key) || key === "text" || towards(key) || (generous && USUALLY_NEEDED.test(key)),
    );
    return plain ?? Object.fromEntries(keys.map((key) => [key, fill(properties[key], key, towards(key))]));
  }
  return fill(operation.shape, "", at.length > 0 ? at : null) as Record<string, unknown>;
}

const TEXTS = {
  traceId: "4bf92f3577b34da6a3ce929d0e0e4736",
  trace_id: "4bf92f3577b34da6a3ce929d0e0e4736",
  email: "kim@example.com",
  fileName: "cases.csv",
  file_name: "cases.csv",
  text: "input,expected_output\nHello,OK",
  scopes: "run:read",
};

function firstOf(shape: Shape): Shape {
  return shape.anyOf?.[0] ? firstOf(shape.anyOf[0]) : shape;
}
