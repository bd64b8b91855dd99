import { z } from "zod";
import { type Caller, requireScope } from "../../../domain/workspaces/caller.ts";
import type { Scope } from "../../../domain/workspaces/scopes.ts";
import { invalidField } from "../../../platform/core/errors.ts";
import { parse } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { inRestNames } from "./field-names.ts";

type Shape = Record<string, z.ZodType>;
type Values = Record<string, unknown>;

/** What a path's one parameter names. */
export interface Subject<Row> {
  parameter: string;
  description: string;
  find(caller: Caller, id: string): Promise<Row>;
}

export interface Call {
  caller: Caller;
  /** Aborts when the client hangs up. */
  signal: AbortSignal;
  /** How much of a list to give when no limit was asked for. A program takes all of it, and a model a page. */
  defaultLimit: number;
}

/** One REST route, its entry in /openapi.json, and one MCP tool. */
export interface Operation<
  Row = unknown,
  Query extends Shape = Shape,
  Body extends Shape = Shape,
  Output extends z.ZodObject = z.ZodObject,
> {
  /** The MCP tool's name, and the OpenAPI `operationId`. */
  name: string;
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** As OpenAPI writes it, with the subject's parameter in braces. */
  path: string;
  status: 200 | 201 | 202 | 204;
  summary: string;
  description: string;
  /** What it asks of a token before it reads any input. The concepts that it calls check for themselves. */
  scopes: Scope[];
  /** What it does to the workspace. `runs` calls models and URLs outside it. */
  effect: "reads" | "adds" | "runs" | "overwrites" | "deletes";
  /** False keeps it from being an MCP tool. Every tool takes room in an assistant's context, so the list has a budget. */
  isTool?: boolean;
  subject?: Subject<Row>;
  query?: Query;
  body?: Body;
  /** Keys that are dropped from the input, so that a fetched object can be sent back. */
  ignores?: string[];
  /** Keys that a caller might well try, each with what to do instead. */
  refuses?: Record<string, string>;
  /** The key that REST has the body's fields under. */
  wrapper?: { key: string; required: boolean };
  /** MCP's result, which must be an object. REST answers with all of it, unless it has a `bare` key. */
  output: Output;
  /** The one key of the output that REST answers with, which is how a list comes to be a bare array. */
  bare?: keyof Output["shape"] & string;
  /** The input is valid but still as it was sent: defaults are the concepts' to fill in. */
  handle(call: Call & { subject: Row; input: z.input<z.ZodObject<Query & Body>> }): Promise<z.input<Output>>;
}

/** An operation as the adapters see it. */
export interface Performable extends Omit<Operation, "handle"> {
  /** Checks the scopes, then the id, and only then reads and checks the input. */
  perform(call: Call, id: string, readInput: () => Values | Promise<Values>): Promise<Values>;
}

export function operation<
  Output extends z.ZodObject,
  Row = undefined,
  Query extends Shape = Record<never, never>,
  Body extends Shape = Record<never, never>,
>({ handle, ...about }: Operation<Row, Query, Body, Output>): Performable {
  const schema = z.strictObject({ ...about.query, ...about.body });
  const ignored = new Set(about.ignores);
  return {
    ...about,
    async perform(call, id, readInput) {
      requireScope(call.caller, ...about.scopes);
      const subject = (await about.subject?.find(call.caller, id)) as Row;
      const input = Object.fromEntries(Object.entries(await readInput()).filter(([key]) => !ignored.has(key)));
      refuseKnownMistakes(about, input);
      refuseLongLists(input);
      parse(schema, input);
      return inRestNames(handle({ ...call, subject, input: input as z.input<z.ZodObject<Query & Body>> }));
    },
  };
}

export function refuseKnownMistakes({ refuses = {} }: Pick<Operation, "refuses">, input: Values): void {
  for (const [key, advice] of Object.entries(refuses)) if (key in input) throw invalidField(key, advice);
}

/** A schema looks at every item before it looks at the length, which would take seconds for a million of them. */
function refuseLongLists(input: Values): void {
  for (const [key, value] of Object.entries(input)) {
    if (Array.isArray(value) && value.length > LIMITS.listLength) {
      throw invalidField(key, `No list can have more than ${LIMITS.listLength.toLocaleString("en")} items.`);
    }
  }
}
