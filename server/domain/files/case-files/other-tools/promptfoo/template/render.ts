import type { JsonObject } from "../../../../../../platform/core/json.ts";
import { LIMITS } from "../../../../../../platform/core/limits.ts";
import { BadValue } from "../../../fields/values.ts";
import { tooLarge } from "../../../formats/problems.ts";
import { member, printed } from "./filters.ts";
import { interpret } from "./interpret.ts";
import { type Node, parseTemplate, type Value } from "./syntax.ts";

/**
 * Fills in a Nunjucks template. A variable that is missing prints as nothing, and is reported to `onMissing`. For a
 * template that cannot be filled in it throws a `BadValue`, whose message completes "The template ...".
 */
export type Render = (template: string, variables: JsonObject, onMissing?: (name: string) => void) => string;

/** In characters handled. A character is counted once for each node that it passes through. */
const BUDGET = 8 * LIMITS.requestBytes;
const COST_OF_A_STEP = 100;
const STEPS_OF_A_TEMPLATE = 100_000;
const LARGEST_VALUE = 4 * LIMITS.textLength;

export function isTemplate(text: string): boolean {
  return /\{[{%#]/.test(text);
}

/** A renderer for one file. All of its templates share a budget, so that neither loops nor many cases can stall it. */
export function renderer(): Render {
  const parsed = new Map<string, Node>();
  let spent = 0;
  let steps = 0;

  function spend(value: Value): void {
    const size = typeof value === "string" ? value.length : (JSON.stringify(value) ?? "").length;
    spent += COST_OF_A_STEP + size;
    if (spent > BUDGET || ++steps > STEPS_OF_A_TEMPLATE)
      throw tooLarge("The file's templates take too long to fill in");
    if (size > LARGEST_VALUE) throw new BadValue("makes a text that is too long");
  }

  return (template, variables, onMissing) => {
    steps = 0;
    spend(template);
    if (!isTemplate(template)) return template;
    const root = parsed.get(template) ?? parseTemplate(template);
    parsed.set(template, root);

    function lookUp(name: string): Value {
      if (Object.hasOwn(variables, name)) return variables[name];
      // People retype a table's header in another letter case.
      const names = Object.keys(variables);
      spend(names);
      const meant = names.find((each) => each.toLowerCase() === name.toLowerCase());
      if (meant === undefined) onMissing?.(name);
      return meant && member(variables, meant);
    }

    try {
      return printed(interpret(root, { lookUp, locals: new Map(), spend }));
    } catch (error) {
      throw error instanceof RangeError ? new BadValue("is nested too deeply") : error;
    }
  };
}
