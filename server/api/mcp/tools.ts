import type { CallToolResult, Tool, ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Caller } from "../../domain/workspaces/caller.ts";
import { invalidField } from "../../platform/core/errors.ts";
import { stringifyExact } from "../../platform/core/long-integers.ts";
import { publicError } from "../access/public-error.ts";
import type { Performable } from "../rest/conventions/operation.ts";
import { readToEnd } from "../rest/conventions/paging.ts";
import { jsonSchemaOf } from "../rest/schemas.ts";
import { briefSchema, type Schema, withoutRepeats } from "./brief-schema.ts";

/** Every item of a list takes room in a model's context. */
const DEFAULT_LIMIT = 25;

const HINTS: Record<Performable["effect"], ToolAnnotations> = {
  reads: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  adds: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
  runs: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true },
  overwrites: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  deletes: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
};

/** Tools that take another's long list of fields. They give each field's type, and leave the explaining to that one. */
const EXPLAINED_BY: Record<string, string> = {
  create_team_test_case: "create_agent_test_case",
  create_workflow_test_case: "create_agent_test_case",
  create_eval_suite_test_case: "create_agent_test_case",
  update_test_case: "create_agent_test_case",
  update_eval_suite: "create_eval_suite",
};

/** No tool has an output schema: a model reads a result without one, and they would be three quarters of the list. */
export function toolsOf(operations: Performable[]): Tool[] {
  return operations.map((operation) => {
    const { name, summary, description, effect } = operation;
    const explainer = operations.find((other) => other.name === EXPLAINED_BY[name]);
    const input = explainer ? withoutRepeats(inputOf(operation), inputOf(explainer)) : inputOf(operation);
    return {
      name,
      title: summary,
      description: `${summary}. ${description}${explainer ? ` \`${explainer.name}\` explains the fields.` : ""}`,
      inputSchema: { ...input, type: "object", additionalProperties: false } as Tool["inputSchema"],
      annotations: HINTS[effect],
    };
  });
}

/** A tool's arguments are the path's id, the body's fields and the query's parameters, side by side. */
function inputOf({ subject, body, query }: Performable): Schema {
  const id = subject && { [subject.parameter]: z.string().describe(subject.description) };
  return briefSchema(jsonSchemaOf(z.strictObject({ ...id, ...body, ...query })));
}

/** A refusal is a result and not a protocol error, so that the model reads it and can put its call right. */
export async function callTool(
  operation: Performable,
  args: Record<string, unknown>,
  caller: Caller,
  signal: AbortSignal,
): Promise<CallToolResult> {
  try {
    const [id, input] = withoutId(operation, args);
    const output = await readToEnd(
      await operation.perform({ caller, signal, defaultLimit: DEFAULT_LIMIT }, id, () => input),
    );
    return { content: [{ type: "text", text: stringifyExact(output) }], structuredContent: output };
  } catch (error) {
    const { code, message, issues } = publicError(error, caller.app.log);
    return { content: [{ type: "text", text: JSON.stringify({ code, message, errors: issues }) }], isError: true };
  }
}

function withoutId({ subject }: Performable, args: Record<string, unknown>): [string, Record<string, unknown>] {
  if (!subject) return ["", args];
  const { [subject.parameter]: id, ...input } = args;
  if (typeof id !== "string") throw invalidField(subject.parameter, `Required, as text. ${subject.description}`);
  return [id, input];
}
