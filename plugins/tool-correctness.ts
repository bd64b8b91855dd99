import {
  defineMetric,
  type ExpectedToolCall,
  includesJson,
  MissingInput,
  nearMiss,
  type ToolCall,
  z,
} from "proofrun/plugin";
import { type Pairs, pairInAnyOrder, pairInOrder } from "./shared/matching.ts";

const CALLS_IN_REASON = 10;
const ARGUMENTS_IN_REASON = 200;

export default defineMetric({
  name: "ToolCorrectness",
  version: "1",
  description: "The agent attempted the expected tool calls, with the expected arguments, and no forbidden one.",
  defaultThreshold: 1,
  options: z.strictObject({
    mode: z
      .enum(["ordered", "any_order", "exact"])
      .default("ordered")
      .describe("Whether the order counts. With exact, so does any extra call."),
    forbidden: z.array(z.string().min(1)).default([]).describe("Names of tools that must not be called."),
  }),
  score({ toolCalls: actual, expectedToolCalls: expected, knownTools, options: { mode, forbidden } }) {
    if (expected.length === 0 && forbidden.length === 0 && mode !== "exact") {
      return { skipped: true, reason: "The case expects no tool calls and forbids none." };
    }
    if (!actual) throw new MissingInput("The target does not report its tool calls. Set its tool calls path.");

    const fits = expected.map((wanted) => actual.map((call) => satisfies(call, wanted)));
    const pairs = mode === "any_order" ? pairInAnyOrder(fits) : pairInOrder(fits);
    const missing = unpaired(expected, pairs, 0);
    const extra = unpaired(actual, pairs, 1);
    const banned = actual.filter(({ name }) => forbidden.includes(name));
    if (banned.length === 0 && knownTools) requireSpeltRight(forbidden, knownTools);
    const misordered = mode !== "any_order" && missing.length > 0 && pairInAnyOrder(fits).length > pairs.length;

    const ruledOut = banned.length > 0 || (mode === "exact" && missing.length + extra.length > 0);
    const made = expected.length === 0 ? 1 : pairs.length / expected.length;
    const reason = [
      expected.length === 0
        ? "No call was expected."
        : `${pairs.length} of ${expected.length} expected calls were made.`,
      listing("Forbidden", banned),
      listing(misordered ? "Missing or out of order" : "Missing", missing),
      listing(
        "Extra",
        extra.filter((call) => !banned.includes(call)),
      ),
    ];
    return {
      score: ruledOut ? 0 : made,
      reason: reason.filter(Boolean).join(" "),
      details: { missing: missing.map(written), extra: extra.map(written), forbidden: banned.map(written) },
    };
  },
});

/** A misspelt name forbids nothing, so the very call that it was meant to catch would pass. */
function requireSpeltRight(forbidden: string[], tools: string[]): void {
  const allowed = tools.filter((tool) => !forbidden.includes(tool));
  for (const name of forbidden) {
    const meant = tools.includes(name) ? undefined : nearMiss(name, allowed);
    if (meant) throw new MissingInput(`It forbids "${name}", but the target's tool is "${meant}". Correct the name.`);
  }
}

function satisfies(call: ToolCall, wanted: ExpectedToolCall): boolean {
  return call.name === wanted.name && (wanted.arguments === null || includesJson(call.arguments, wanted.arguments));
}

function unpaired<T>(calls: T[], pairs: Pairs, side: 0 | 1): T[] {
  const paired = new Set(pairs.map((pair) => pair[side]));
  return calls.filter((_, index) => !paired.has(index));
}

function listing(title: string, calls: (ToolCall | ExpectedToolCall)[]): string {
  if (calls.length === 0) return "";
  const more = calls.length > CALLS_IN_REASON ? ` and ${calls.length - CALLS_IN_REASON} more` : "";
  return `${title}: ${calls.slice(0, CALLS_IN_REASON).map(written).join(", ")}${more}.`;
}

function written(call: ToolCall | ExpectedToolCall): string {
  if (call.arguments === null) return call.name;
  const text = JSON.stringify(call.arguments);
  return `${call.name}(${text.length > ARGUMENTS_IN_REASON ? `${text.slice(0, ARGUMENTS_IN_REASON)}…` : text})`;
}
