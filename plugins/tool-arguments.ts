import {
  defineMetric,
  type Json,
  MissingInput,
  share,
  type Tool,
  type ToolCall,
  type Verdict,
  z,
} from "proofrun/plugin";
import { compileSchema, describeErrors, usableSchema } from "./shared/compile-schema.ts";

export default defineMetric({
  name: "ToolArguments",
  version: "1",
  description: "Every tool call names a real tool, and its arguments fit that tool's schema.",
  defaultThreshold: 1,
  requires: ["toolCalls"],
  // A schema's patterns can backtrack for years.
  timeoutSeconds: 5,
  options: z.strictObject({
    schemas: z
      .record(z.string(), usableSchema)
      .optional()
      .describe("A JSON Schema for each tool, by name, where Proofrun cannot see the target's tools."),
    requireCall: z.boolean().default(false).describe("Fail an answer with no tool call, in place of skipping it."),
  }),
  score({ toolCalls, tools, knownTools, transcript, options: { schemas, requireCall } }) {
    if (!toolCalls?.length && requireCall) return { score: 0, reason: "No tool was called." };
    if (!toolCalls?.length) return { skipped: true, reason: "No tool was called." };
    const given = Object.entries(schemas ?? {}).map(([name, parameters]) => ({ name, parameters }) as Tool);
    const written = transcript.flatMap(({ kind, content }) => (kind === "TOOL_CALL" ? content : [])).join();
    const verdicts = toolCalls.map((call): Verdict => {
      const tool = toolFor(call, given) ?? toolFor(call, tools);
      if (!tool && !knownTools && !schemas) {
        throw new MissingInput(
          `The schema of "${call.name}" is unknown. Give the tools' schemas in the option schemas.`,
        );
      }
      const problem = tool ? misfit(asWritten(call.arguments, written), tool) : "The target has no such tool.";
      return { text: call.name, verdict: problem ? "invalid" : "valid", reason: problem ?? "", faulted: !!problem };
    });
    return share(verdicts, "calls name a real tool and fit its schema");
  },
});

/** Two members of a team can have different tools under one name, and neither has the other's. */
function toolFor({ name, agent }: ToolCall, tools: Tool[]): Tool | undefined {
  const own = tools.filter((tool) => agent !== undefined && tool.agent === agent);
  return (own.length > 0 ? own : tools).find((tool) => tool.name === name);
}

function misfit(given: Json, { name, parameters }: Tool): string | null {
  if (typeof given !== "object" || given === null || Array.isArray(given)) return "The arguments are no JSON object.";
  if (!parameters) return null;
  const [unusable] = usableSchema.safeParse(parameters).error?.issues ?? [];
  if (unusable) throw new MissingInput(`The schema of "${name}" cannot be checked. ${unusable.message}`);
  const validate = compileSchema(parameters);
  return validate(given) ? null : `${describeErrors(validate)}.`;
}

/** A metric gets an integer beyond 2^53 as a string. The transcript shows whether it was written as one. */
function asWritten(given: Json, written: string): Json {
  const wasNumber = (value: unknown) =>
    typeof value === "string" && /^-?\d{16,}$/.test(value) && !written.includes(`"${value}"`);
  return JSON.parse(JSON.stringify(given), (_, value) => (wasNumber(value) ? Number(value) : value));
}
