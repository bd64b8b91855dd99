import { z } from "zod";
import { concurrency, name, nonBlankText, text } from "../../../platform/core/input.ts";
import { isJsonObject } from "../../../platform/core/json.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { metricChoiceInput } from "../../catalog/content/input.ts";
import { ABOUT_CODE, codeFields } from "../../catalog/targets/code-input.ts";
import { agentInput, endpointInput, stepInput, teamInput } from "../../catalog/targets/input.ts";

export const metricsSpec = z
  .array(
    z.union([name.transform((name) => metricChoiceInput.parse({ name })), metricChoiceInput], {
      error: "Must be a metric's name, or an object with its name, label, threshold and options.",
    }),
  )
  .max(LIMITS.metricsPerCase)
  .meta({ id: "metrics" });

const CODE_FIELDS = ["allowTools", "guard", "probe", "model", "concurrency", "safeToRepeat"];

/** The fields of each kind of part. The first marks a part as being of that kind; with no mark it is an `agent`. */
const KINDS = {
  existing: { noun: "an existing target", fields: ["use"] },
  module: { noun: "an agent in a module", fields: ["module", ...CODE_FIELDS] },
  command: { noun: "an agent that is a command", fields: ["command", ...CODE_FIELDS] },
  http: { noun: "an agent behind a URL", fields: [...Object.keys(endpointInput.shape), "local"] },
  team: { noun: "a team", fields: ["members", "mode", "model", "instructions", "maxSteps"] },
  workflow: { noun: "a workflow", fields: ["steps"] },
  test: { noun: "a test step", fields: ["test"] },
  agent: { noun: "an agent on a model", fields: ["model", "instructions", "tools", "maxSteps"] },
};

/** Which kind a misplaced field is taken to be meant for. */
const KINDS_BY_LIKELIHOOD = [KINDS.agent, KINDS.http, ...Object.values(KINDS)];

export type PartKind = keyof typeof KINDS;

export function kindOf(part: object): PartKind {
  const marked = Object.entries(KINDS).find(([, { fields }]) => Reflect.get(part, fields[0] ?? "") !== undefined);
  return (marked?.[0] ?? "agent") as PartKind;
}

const endpoint = endpointInput.shape;
const ownFields = z.strictObject({
  name: name.optional().describe("What to call it. The target's default is the suite's name."),
  role: nonBlankText.optional().describe("What a team's member is for, as its leader is told."),
  use: name.optional().describe("The name or id of a target that the workspace already has."),
  module: nonBlankText
    .regex(
      /\.([cm]?[jt]s|py)(#[^#/]+)?$/,
      "Must be a TypeScript, JavaScript or Python file, such as ./agent.py#answer.",
    )
    .optional()
    .describe("The agent's own code: a file's default export, or FILE#FUNCTION. Relative to this file."),
  command: z
    .array(z.union([text, z.number().transform(String)]), {
      error: "Must be a list of a program and its arguments, such as [ruby, agent.rb].",
    })
    .min(1)
    .max(LIMITS.listLength)
    .optional()
    .describe("A program and its arguments. It reads the prompt from standard input, and prints the answer."),
  allowTools: codeFields.shape.allowTools.describe(ABOUT_CODE.allowTools),
  guard: codeFields.shape.guard.describe(`${ABOUT_CODE.guard} The default is true.`),
  probe: nonBlankText.optional().describe("The harmless prompt with which the guard is checked before any case."),
  local: z.boolean().optional().describe("Whether the URL is called from the machine that this file is on."),
  model: name
    .optional()
    .describe("One of `models`, or a model of the workspace. For an agent in code, one of `models` or its provider's."),
  instructions: z
    .union([text, z.strictObject({ file: nonBlankText })], { error: "Must be text, or { file: PATH }." })
    .optional()
    .describe("The system prompt, or { file: PATH } to read it from."),
  tools: agentInput.shape.tools.describe("What the agent may call. Calls are recorded and never executed."),
  maxSteps: agentInput.shape.maxSteps.describe("The most turns that the model may take. The default is 10."),
  url: endpoint.url.optional().describe("Where the agent, or the workflow's step, is served."),
  method: endpoint.method.describe("The default is POST."),
  headers: endpoint.headers.describe("Sent with each call. They are encrypted and never shown."),
  bodyTemplate: endpoint.bodyTemplate.describe('The JSON to send. The default is { input: "{{input}}" }.'),
  outputPath: endpoint.outputPath.describe("Where the answer is in the reply. The default is the whole reply."),
  toolCallsPath: endpoint.toolCallsPath.describe("Where the tool calls are in the reply."),
  retrievedContextPath: endpoint.retrievedContextPath.describe("Where the retrieved passages are in the reply."),
  usagePath: endpoint.usagePath.describe("Where the tokens and the cost are in the reply."),
  concurrency: concurrency.nullish().describe("The most calls in flight. The default is 8 for a URL, and 4 for code."),
  safeToRepeat: codeFields.shape.safeToRepeat.describe("Whether a call may be made again after a failure."),
  mode: teamInput.shape.mode.describe("How a team's leader uses its members. The default is COORDINATE."),
  test: stepInput.shape.test.in
    .unwrap()
    .unwrap()
    .unwrap()
    .extend({ metrics: metricsSpec })
    .optional()
    .describe("Makes a workflow's step score the text so far."),
});

/** A target, a team's member or a workflow's step. */
export type Part = z.output<typeof ownFields> & { members?: Part[]; steps?: Part[] };

const anyPart = z.lazy(() => partSpec);
const fields = ownFields.extend({
  members: z.array(anyPart).min(1).max(LIMITS.members).optional().describe("Makes it a team of these."),
  steps: z.array(anyPart).min(1).max(LIMITS.steps).optional().describe("Makes it a workflow of these, in order."),
});

export const partSpec: z.ZodType<Part> = z
  .union([name.transform((use) => ownFields.parse({ use })), z.preprocess(refuseMixedKinds, fields)], {
    error: (issue) => (issue.input == null ? "Required." : "Must be an existing target's name, or an object."),
  })
  .meta({ id: "target" });

/** A field that belongs to another kind would be ignored, and its author would believe that it counted. */
function refuseMixedKinds(part: unknown, context: z.RefinementCtx): unknown {
  if (!isJsonObject(part)) return part;
  const own = KINDS[kindOf(part)];
  for (const field of Object.keys(part).filter((field) => !own.fields.includes(field))) {
    const other = KINDS_BY_LIKELIHOOD.find(({ fields }) => fields.includes(field));
    if (!other) continue;
    const hint =
      own === KINDS.agent ? `which needs "${other.fields[0]}"` : `and "${own.fields[0]}" makes this ${own.noun}`;
    context.addIssue({ code: "custom", path: [field], message: `Is for ${other.noun}, ${hint}.` });
  }
  return part;
}
