import type { InterfaceRef } from "@pothos/core";
import { ABOUT_CASE } from "../../../domain/catalog/content/about.ts";
import { contentOf } from "../../../domain/catalog/content/stored.ts";
import type { CaseRun, TestCase } from "../../../platform/db/client.ts";
import { builder, type Context, type Types } from "../builder.ts";
import { withParts } from "../case-run-parts.ts";
import { outputFields } from "../mirrored.ts";
import { CONTENT_FIELDS } from "./case-parts.ts";

/** A test case comes with its content, and a case run's is read when it is asked for. */
type HasContent = Pick<TestCase, "key" | "name" | "tags"> & (Pick<TestCase, "content"> | Pick<CaseRun, "id" | "runId">);

function contentField(row: HasContent, field: keyof typeof CONTENT_FIELDS, context: Context): unknown {
  if (!("runId" in row)) return contentOf(row)[field];
  return withParts(context, row, [`content.${field}`], ({ content }) => content[field]);
}

export const CaseContent: InterfaceRef<Types, HasContent> = builder.interfaceRef<HasContent>("CaseContent").implement({
  description: "What a case asks and expects: on a test case as it is now, and on a case run as it was when it ran.",
  fields: (t) => ({
    key: t.exposeString("key", { description: ABOUT_CASE.key }),
    name: t.exposeString("name", { description: ABOUT_CASE.name }),
    tags: t.exposeStringList("tags", { description: ABOUT_CASE.tags }),
    // An interface builds its fields as an object does, but comparing the two builders is too deep for the compiler.
    ...outputFields(t as never, ABOUT_CASE, CONTENT_FIELDS, contentField),
  }),
});
