import { z } from "zod";
import type { OwnerRef } from "../../../domain/catalog/cases/owner.ts";
import { invalidField } from "../../../platform/core/errors.ts";

export const caseOwnerBody = {
  eval_suite_id: z.string().nullish().describe("The suite whose cases they are. Give this or `workflow_target_id`."),
  workflow_target_id: z.string().nullish().describe("The agent, team or workflow whose own cases they are."),
};

export function caseOwnerOf(input: z.input<z.ZodObject<typeof caseOwnerBody>>): Omit<OwnerRef, "kind"> {
  const { eval_suite_id: suiteId, workflow_target_id: targetId } = input;
  if (!suiteId === !targetId) throw invalidField("eval_suite_id", "Give either this or workflow_target_id.");
  return { suiteId, targetId };
}
