import { isJsonObject, type Json } from "../../../../../../platform/core/json.ts";
import { BadValue } from "../../../fields/values.ts";
import { FILTERS, itemsOf, member, printed } from "./filters.ts";
import type { Node, Value } from "./syntax.ts";

export interface Scope {
  lookUp(name: string): Value;
  /** What the template has set, or is looping over. */
  locals: Map<string, Value>;
  /** Called with the value of every step. It throws when too much has been done. */
  spend(value: Value): void;
}

/** A node's value. That of a statement is the text that it prints. */
export function interpret(node: Node, scope: Scope): Value {
  const value = step(node, scope);
  scope.spend(value);
  return value;
}

function step(node: Node, scope: Scope): Value {
  const of = (child: Node | null | undefined) => (child ? interpret(child, scope) : undefined);
  switch (node.typename) {
    case "Root":
    case "NodeList":
    case "Output":
      return node.children.map((child) => printed(of(child))).join("");
    case "Literal":
    case "TemplateData":
      if (node.value instanceof RegExp) throw new BadValue("holds a regular expression");
      return node.value;
    case "Symbol":
      return scope.locals.has(node.value) ? scope.locals.get(node.value) : scope.lookUp(node.value);
    case "Group":
      return node.children.map(of).at(-1);
    case "Array":
      return node.children.map((child) => of(child) ?? null);
    case "Dict":
      return Object.fromEntries(node.children.map(({ key, value }) => [key.value, of(value) ?? null]));
    case "LookupVal":
      return member(of(node.target), of(node.val));
    case "If":
    case "InlineIf":
      return of(of(node.cond) ? node.body : node.else_) ?? "";
    case "For":
      return loop(node, scope);
    case "Set": {
      const value = of(node.value ?? node.body?.body);
      for (const { value: name } of node.targets) scope.locals.set(name, value);
      return "";
    }
    case "Filter": {
      const filter = FILTERS.get(node.name.value);
      if (!filter) throw new BadValue(`uses the filter "${node.name.value.slice(0, 40)}", which is not supported`);
      const [value, ...args] = node.args.children.map(of);
      return filter(value, ...args);
    }
    case "Not":
      return !of(node.target);
    case "Neg":
      return -Number(printed(of(node.target)));
    case "And":
      return of(node.left) && of(node.right);
    case "Or":
      return of(node.left) || of(node.right);
    case "Is":
      if (!["defined", "undefined"].includes(node.right.value)) throw new BadValue('has a test other than "defined"');
      return (of(node.left) === undefined) === (node.right.value === "undefined");
    case "Compare":
      return node.ops.reduce((left, { type, expr }) => operate(type, left, of(expr)), of(node.expr));
    default:
      // Any node that is not declared arrives here too, and is refused.
      return operate(node.typename, of(node.left), of(node.right));
  }
}

function loop({ arr, name, body, else_ }: Node & { typename: "For" }, scope: Scope): Value {
  const items = itemsOf(interpret(arr, scope));
  if (items.length === 0) return else_ && interpret(else_, scope);
  const names = name.typename === "Array" ? name.children.map(({ value }) => value) : [name.value];
  const outer = [...names, "loop"].map((each) => [each, scope.locals.has(each), scope.locals.get(each)] as const);
  const { length } = items;
  const texts = items.map((item, index) => {
    for (const [at, each] of names.entries()) scope.locals.set(each, names.length > 1 ? member(item, at) : item);
    const left = length - index;
    scope.locals.set("loop", {
      index: index + 1,
      index0: index,
      revindex: left,
      revindex0: left - 1,
      length,
      first: index === 0,
      last: left === 1,
    });
    return printed(interpret(body, scope));
  });
  for (const [each, wasSet, value] of outer) {
    if (wasSet) scope.locals.set(each, value);
    else scope.locals.delete(each);
  }
  return texts.join("");
}

/** JavaScript's operators, which Nunjucks compiles to, on anything but objects. */
function operate(operator: string, left: Value, right: Value): Json {
  if (operator === "In") {
    if (isJsonObject(right)) return Object.hasOwn(right, printed(left));
    return Array.isArray(right) ? right.includes(left ?? null) : printed(right).includes(printed(left));
  }
  if (operator === "Concat") return printed(left) + printed(right);
  const apply = OPERATORS.get(operator);
  if (!apply)
    throw new BadValue(operator === "FunCall" ? "calls a function" : `uses ${operator}, which is not supported`);
  const [a, b] = [left, right].map((value) => (value && typeof value === "object" ? printed(value) : value));
  return apply(a as number, b as number);
}

const OPERATORS = new Map(
  Object.entries<(a: number, b: number) => Json>({
    Add: (a, b) => a + b,
    Sub: (a, b) => a - b,
    Mul: (a, b) => a * b,
    Div: (a, b) => a / b,
    Mod: (a, b) => a % b,
    // biome-ignore lint/suspicious/noDoubleEquals: in a template, "1" equals 1
    "==": (a, b) => a == b,
    // biome-ignore lint/suspicious/noDoubleEquals: in a template, "1" equals 1
    "!=": (a, b) => a != b,
    "===": (a, b) => a === b,
    "!==": (a, b) => a !== b,
    "<": (a, b) => a < b,
    ">": (a, b) => a > b,
    "<=": (a, b) => a <= b,
    ">=": (a, b) => a >= b,
  }),
);
