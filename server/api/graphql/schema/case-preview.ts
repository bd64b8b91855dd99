import type { CaseColumns } from "../../../domain/catalog/cases/rows.ts";
import { ABOUT_CASE } from "../../../domain/catalog/content/about.ts";
import { builder, type ObjectType } from "../builder.ts";
import { CaseContent } from "./case-content.ts";

export const TestCasePreview: ObjectType<CaseColumns> = builder.objectRef<CaseColumns>("TestCasePreview").implement({
  description: "A case as it was read from a file.",
  interfaces: [CaseContent],
  fields: (t) => ({
    metadata: t.expose("metadata", { type: "JSON", description: ABOUT_CASE.metadata }),
    enabled: t.exposeBoolean("enabled", { description: ABOUT_CASE.enabled }),
  }),
});
