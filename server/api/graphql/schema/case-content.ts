import type { InterfaceRef } from "@pothos/core";
import { ABOUT_CASE } from "../../../domain/catalog/content/about.ts";
import { contentOf } from "../../../domain/catalog/content/stored.ts";
import type { TestCase } from "../../../platform/db/client.ts";
import { builder, type Types } from "../builder.ts";
import { outputFields } from "../mirrored.ts";
import { CONTENT_FIELDS } from "./case-parts.ts";

type HasContent = Pick<TestCase, "key" | "name" | "tags" | "content">;

export const CaseContent: InterfaceRef<Types, HasContent> = builder.interfaceRef<HasContent>("CaseContent").implement({
  description: "What a case asks and expects: on a test case as it is now, and on a case run as it was when it ran.",
  fields: (t) => ({
    key: t.exposeString("key", { description: ABOUT_CASE.key }),
    name: t.exposeString("name", { description: ABOUT_CASE.name }),
    tags: t.exposeStringList("tags", { description: ABOUT_CASE.tags }),
    // An interface builds its fields as an object does, but comparing the two builders is too deep for the compiler.
    ...outputFields(t as never, ABOUT_CASE, CONTENT_FIELDS, (row: HasContent) => contentOf(row)),
  }),
});
