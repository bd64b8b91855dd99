import { z } from "zod";
import { templateProblem } from "../../../engine/generation/template.ts";
import {
  concurrency,
  headers,
  httpUrl,
  id,
  json,
  jsonObject,
  list,
  name,
  nonBlankText,
  optionalText,
  withDefault,
} from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { metricChoiceInput } from "../content/input.ts";
import { codeInput } from "./code-input.ts";

const optional = <T extends z.ZodType>(schema: T) => withDefault(schema.nullable(), null);
const maxSteps = withDefault(z.int().min(1).max(100), 10);

export const toolInput = z.strictObject({
  name: name.regex(/^\S+$/, "Must not hold spaces."),
  description: optionalText,
  parameters: optional(jsonObject),
});

export const endpointInput = z.strictObject({
  url: httpUrl,
  method: withDefault(z.enum(["POST", "PUT", "PATCH", "GET"]), "POST"),
  /** Left out, they are kept from the version before, as long as the URL is the same. */
  headers: headers.nullish(),
  bodyTemplate: withDefault(json, null).superRefine((template, context) => {
    const message = templateProblem(template);
    if (message) context.addIssue({ code: "custom", message });
  }),
  outputPath: optional(name),
  toolCallsPath: optional(name),
  retrievedContextPath: optional(name),
  usagePath: optional(name),
  concurrency: withDefault(concurrency, 8),
  safeToRepeat: withDefault(z.boolean(), false),
});

export const agentInput = z
  .strictObject({
    instructions: optionalText,
    modelId: optional(id),
    tools: list(toolInput).refine(
      (tools) => new Set(tools.map(({ name }) => name)).size === tools.length,
      "Two tools have the same name.",
    ),
    maxSteps,
    http: optional(endpointInput),
    code: optional(codeInput),
  })
  .refine(
    ({ code, http, instructions, modelId, tools }) => !code || !(http || instructions || modelId || tools.length > 0),
    {
      path: ["code"],
      error: "An agent in code has no URL, instructions, model or tools here. Its code has them.",
    },
  )
  .refine(({ http, instructions, modelId, tools }) => !http || !(instructions || modelId || tools.length > 0), {
    path: ["http"],
    error: "An agent is either behind a URL, or has instructions, a model and tools. Give one or the other.",
  });

export const teamInput = z
  .strictObject({
    mode: withDefault(z.enum(["COORDINATE", "ROUTE", "BROADCAST"]), "COORDINATE"),
    instructions: optionalText,
    modelId: optional(id),
    memberIds: optional(z.array(id).min(1).max(LIMITS.members)),
    members: optional(
      z
        .array(z.strictObject({ targetId: id, role: optional(nonBlankText) }))
        .min(1)
        .max(LIMITS.members),
    ),
    maxSteps,
  })
  .refine(({ memberIds, members }) => !memberIds !== !members, {
    path: ["memberIds"],
    error: "Give either memberIds or members.",
  });

export const stepInput = z
  .strictObject({
    name: optional(name),
    targetId: optional(id),
    http: optional(endpointInput),
    test: optional(
      z.strictObject({
        metrics: z.array(metricChoiceInput).min(1).max(LIMITS.metricsPerCase),
        expectedOutput: optionalText,
        rubric: optionalText,
      }),
    ),
  })
  .refine(({ targetId, http, test }) => [targetId, http, test].filter(Boolean).length === 1, {
    error: "A step is exactly one of targetId, http and test.",
  });

export const workflowInput = z.strictObject({
  steps: z
    .array(stepInput)
    .min(1)
    .max(LIMITS.steps)
    .refine((steps) => !steps[0]?.test, "The first step cannot be a test: there is nothing to test yet."),
});

/** What describes a target without changing what it does. */
export const detailsInput = z.object({
  name,
  description: optionalText,
  risk: withDefault(z.enum(["UNCLASSIFIED", "LOW", "MEDIUM", "HIGH", "CRITICAL"]), "UNCLASSIFIED"),
});

export const versionInput = z.object({ label: optional(name), revision: optional(name) });
