import { Fault } from "../../platform/core/fault.ts";
import type { Offer } from "./dialects/types.ts";

/** Whether a tool may really run. */
export type Allows = (name: string) => boolean;

const NAMES_SHOWN = 10;

/** Each pattern is a whole name, in the same letter case, in which `*` stands for any text. */
export function allowing(patterns: string[]): Allows {
  const escaped = (text: string) => text.replace(/[^\w]/g, "\\$&");
  const expressions = patterns.map((pattern) => new RegExp(`^${pattern.split(/\*+/).map(escaped).join(".*")}$`));
  return (name) => expressions.some((expression) => expression.test(name));
}

export function stopped(message: string): Fault {
  return new Fault("GUARD_STOPPED", message);
}

/** Names that a model or an agent wrote, fit for a message. */
export function quoted(names: string[]): string {
  const shown = [...new Set(names)].slice(0, NAMES_SHOWN);
  return shown.map((name) => JSON.stringify(name.slice(0, 100))).join(", ");
}

/** Stops a request before it is sent, since a tool that the provider runs would have run by the time of the reply. */
export function requireGuardable({ others, forced, unguardable }: Offer, allows: Allows): void {
  if (unguardable) {
    throw stopped(
      `The agent used ${unguardable}. The guard cannot keep tools from running then, so the request was not sent. Change that for tests, or set \`guard: false\` to let every tool run.`,
    );
  }
  const blocked = others.filter((name) => !allows(name));
  if (blocked.length > 0) {
    throw stopped(
      `The agent offered its model ${quoted(blocked)}, whose calls the guard cannot withhold, so the request was not sent. If it may really run, add it to \`allowTools\`.`,
    );
  }
  if (forced?.length && !forced.some(allows)) {
    throw stopped(
      `The agent forces its model to call ${quoted(forced)}, so there can be no reply without a call. If that is safe to run, as a tool for structured output is, add it to \`allowTools\`.`,
    );
  }
}
