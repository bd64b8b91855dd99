import { z } from "zod";
import type { CodeDescription } from "../../../engine/generation/types.ts";
import { concurrency, list, name, nonBlankText, withDefault } from "../../../platform/core/input.ts";

/** What the fields mean, in suite files and in GraphQL. */
export const ABOUT_CODE = {
  kind: "How its runner reaches it.",
  source: "The module, command or URL, for people to read. Nothing executes this text.",
  allowTools: "The tools that really run. In a name, * stands for any text. No other tool does.",
  guard: "Whether its model calls go through the guard. Without it, all its tools really run.",
  model: "The model that answers in place of the one that its code asks for.",
  settingsDigest: "A digest of the other settings in its file that decide what it does.",
  concurrency: "The most calls that each runner makes to it at once.",
  safeToRepeat: "Whether a call may be made again after its runner was lost.",
} as const;

export const codeFields = z.strictObject({
  kind: withDefault(z.enum(["MODULE", "COMMAND", "URL"]), "MODULE"),
  source: nonBlankText,
  allowTools: list(name),
  guard: z.boolean().nullish(),
  model: withDefault(name.nullable(), null),
  settingsDigest: withDefault(name.nullable(), null),
  concurrency: withDefault(concurrency, 4),
  safeToRepeat: z.boolean().nullish(),
});

export const codeInput = codeFields
  .transform(({ guard: wantsGuard, safeToRepeat, ...code }): CodeDescription => {
    const guard = wantsGuard ?? code.kind !== "URL";
    return { ...code, guard, safeToRepeat: safeToRepeat ?? (guard && code.allowTools.length === 0) };
  })
  .refine(({ kind, guard }) => kind !== "URL" || !guard, { path: ["guard"], error: "A URL cannot be guarded." })
  .refine(({ guard, allowTools }) => guard || allowTools.length === 0, {
    path: ["allowTools"],
    error: "Needs the guard. Without it every tool really runs.",
  })
  .refine(({ guard, model }) => guard || model === null, {
    path: ["model"],
    error: "Needs the guard, which is what swaps the model.",
  });
