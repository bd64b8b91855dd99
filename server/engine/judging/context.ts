import { z } from "zod";
import type { Sample } from "./plugin.ts";
import { TOOLS_ARE_OFF, toolExchanges } from "./transcript.ts";

/** The `source` option of a metric that reads context. */
export const contextSource = z
  .enum(["case", "retrieved", "tools"])
  .optional()
  .describe(
    "Which context to read. Tools means the results of tool calls. By default the case's, or the retrieved one when the case has none.",
  );

type Source = NonNullable<z.output<typeof contextSource>>;

type Sources = Pick<Sample, "context" | "retrievedContext"> & Partial<Pick<Sample, "transcript" | "toolCalls">>;

export interface SelectedContext {
  source: Source;
  /** How a reason refers to it. */
  name: string;
  /** Never empty, and none is blank. */
  lines: string[];
}

const NAMES: Record<Source, string> = {
  case: "the case's context",
  retrieved: "the retrieved context",
  tools: "the tools' results",
};

const WHEN_MISSING: Record<Source | "either", string> = {
  case: "The case has no context. Add some, or set the option source to retrieved.",
  retrieved: "The target reported no retrieved context. Check its retrieved context path, and that it found something.",
  tools: "No tool gave a result. Check that the target calls one, and that the case has a mock or a result for it.",
  either: "The case has no context and the target reported none. Add context to the case.",
};

/** The context that a metric should read. Throws `MissingInput` when there is none. */
export function selectContext(sample: Sources, wanted?: Source): SelectedContext {
  for (const source of wanted ? [wanted] : (["case", "retrieved"] as const)) {
    const lines = linesOf(sample, source).filter((line) => line.trim());
    if (lines.length > 0) return { source, name: NAMES[source], lines };
  }
  throw new MissingInput(WHEN_MISSING[wanted ?? "either"]);
}

function linesOf(sample: Sources, source: Source): string[] {
  if (source === "tools") return toolResultsOf(sample);
  return source === "case" ? sample.context : (sample.retrievedContext ?? []);
}

/** The arguments are left out: the agent wrote them, and could back any claim with them. */
function toolResultsOf({ transcript = [], toolCalls }: Sources): string[] {
  const results = toolExchanges(transcript).map(({ result }) => result);
  if (!toolCalls || !results.every((result) => result !== null)) {
    throw new MissingInput("The target does not report all its tool calls with their results. Choose another source.");
  }
  return results
    .filter(({ content }) => content !== TOOLS_ARE_OFF)
    .map(({ subject, content, isError }) => `${subject} ${isError ? "failed" : "returned"}: ${content}`);
}

/** Thrown by a metric when the case or the answer lacks something that it needs. The message says what to add. */
export class MissingInput extends Error {
  override name = "MissingInput";
}
