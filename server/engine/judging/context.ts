import { z } from "zod";
import type { Sample } from "./plugin.ts";

/** The `source` option of a metric that reads context. */
export const contextSource = z
  .enum(["case", "retrieved"])
  .optional()
  .describe("Which context to read. By default the case's, or the retrieved one when the case has none.");

type Source = NonNullable<z.output<typeof contextSource>>;

export interface SelectedContext {
  source: Source;
  /** How a reason refers to it. */
  name: string;
  /** Never empty, and none is blank. */
  lines: string[];
}

const NAMES: Record<Source, string> = { case: "the case's context", retrieved: "the retrieved context" };

const WHEN_MISSING: Record<Source | "either", string> = {
  case: "The case has no context. Add some, or set the option source to retrieved.",
  retrieved: "The target reported no retrieved context. Check its retrieved context path, and that it found something.",
  either: "The case has no context and the target reported none. Add context to the case.",
};

/** The context that a metric should read. Throws `MissingInput` when there is none. */
export function selectContext(sample: Pick<Sample, "context" | "retrievedContext">, wanted?: Source): SelectedContext {
  for (const source of wanted ? [wanted] : (["case", "retrieved"] as const)) {
    const given = source === "case" ? sample.context : (sample.retrievedContext ?? []);
    const lines = given.filter((line) => line.trim());
    if (lines.length > 0) return { source, name: NAMES[source], lines };
  }
  throw new MissingInput(WHEN_MISSING[wanted ?? "either"]);
}

/** Thrown by a metric when the case or the answer lacks something that it needs. The message says what to add. */
export class MissingInput extends Error {
  override name = "MissingInput";
}
