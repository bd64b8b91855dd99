import { z } from "zod";
import type { Gate } from "../../../domain/gates/gate/gate.ts";
import { id } from "../../../platform/core/input.ts";
import { component, uuid } from "../conventions/components.ts";
import { lowerCase } from "../conventions/field-names.ts";

export const failOn = z.enum(["drop", "significant"]);

export const gateQuery = {
  baseline_id: id.optional().describe("The run to compare with."),
  baseline_label: z
    .string()
    .regex(/^[^=]+=/, "Must be NAME=VALUE, such as branch=main.")
    .optional()
    .describe("NAME=VALUE: compare with the newest earlier run that has it."),
  max_regression: z.number().min(0).max(100).optional().describe("How many points the pass rate may fall."),
  fail_on: failOn.optional().describe("`significant` excuses a fall that could be chance."),
  pass_threshold: z.number().min(0).max(100).optional().describe("In place of the run's own, in percent."),
  strict: z
    .union([z.boolean(), z.enum(["true", "false"])])
    .optional()
    .describe("Whether a warning makes a pass inconclusive."),
};

export const gate = component(
  "Gate",
  z.object({
    verdict: z
      .enum(["passed", "failed", "regressed", "inconclusive", "cancelled"])
      .describe("Only `passed` lets it through."),
    reason: z.string().describe("Why."),
    baseline_id: uuid.nullable().describe("The run that it was compared with."),
  }),
);

export function presentGate({ verdict, reason, comparison }: Gate): z.output<typeof gate> {
  return { verdict: lowerCase(verdict), reason, baseline_id: comparison?.baseline.id ?? null };
}
