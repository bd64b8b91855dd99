import { z } from "zod";
import type { RunWarning } from "../../../domain/results/runs/warnings.ts";
import { component } from "../conventions/components.ts";

const fields = {
  code: z.string().describe("Such as EXPECTATION_UNSCORED or UNKNOWN_TOOL."),
  message: z.string().describe("What is amiss, and what to do."),
};

export const warning = component("Warning", z.object(fields));

export const runWarning = component(
  "RunWarning",
  z.object({
    ...fields,
    case_count: z.int().describe("How many cases it concerns."),
    case_keys: z.array(z.string()).describe("Up to five of them."),
  }),
);

export function presentRunWarning({ code, message, caseCount, caseKeys }: RunWarning): z.output<typeof runWarning> {
  return { code, message, case_count: caseCount, case_keys: caseKeys };
}
