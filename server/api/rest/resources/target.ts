import { z } from "zod";
import type { Target } from "../../../platform/db/client.ts";
import { component, uuid } from "../conventions/components.ts";
import { lowerCase } from "../conventions/field-names.ts";

export const target = component(
  "Target",
  z.object({
    id: uuid.describe("Its id."),
    kind: z.enum(["agent", "team", "workflow"]).describe("What it is."),
    name: z.string().describe("What it is called."),
    description: z.string().nullable().describe("A note for people."),
    project_id: uuid.describe("Its project. A promoted copy has the same name in another one."),
    risk: z.enum(["unclassified", "low", "medium", "high", "critical"]).describe("Its risk class."),
  }),
);

export function presentTarget({ id, kind, name, description, projectId, risk }: Target): z.output<typeof target> {
  return { id, kind: lowerCase(kind), name, description, project_id: projectId, risk: lowerCase(risk) };
}
