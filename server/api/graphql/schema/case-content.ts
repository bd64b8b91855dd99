import type { InterfaceRef } from "@pothos/core";
import { ABOUT_CASE } from "../../../domain/catalog/content/about.ts";
import { contentOf } from "../../../domain/catalog/content/stored.ts";
import type {
  ExpectedToolCall as ExpectedToolCallValue,
  Message as MessageValue,
} from "../../../engine/judging/plugin.ts";
import type { TestCase } from "../../../platform/db/client.ts";
import { builder, type Types } from "../builder.ts";
import { MetricChoice } from "./metrics.ts";

type HasContent = Pick<TestCase, "key" | "name" | "tags" | "content">;

const Message = builder.objectRef<MessageValue>("Message").implement({
  description: "An earlier message of a conversation.",
  fields: (t) => ({
    role: t.exposeString("role", { description: "Who sent it: system, user or assistant." }),
    content: t.exposeString("content", { description: "Its text." }),
  }),
});

const ExpectedToolCall = builder.objectRef<ExpectedToolCallValue>("ExpectedToolCall").implement({
  description: "A tool call that a case expects.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "The tool's name." }),
    arguments: t.expose("arguments", { type: "JSON", nullable: true, description: "Null accepts any arguments." }),
  }),
});

export const CaseContent: InterfaceRef<Types, HasContent> = builder.interfaceRef<HasContent>("CaseContent").implement({
  description: "What a case asks and expects: on a test case as it is now, and on a case run as it was when it ran.",
  fields: (t) => ({
    key: t.exposeString("key", { description: ABOUT_CASE.key }),
    name: t.exposeString("name", { description: ABOUT_CASE.name }),
    tags: t.exposeStringList("tags", { description: ABOUT_CASE.tags }),
    input: t.string({ description: ABOUT_CASE.input, resolve: (row) => contentOf(row).input }),
    history: t.field({ type: [Message], description: ABOUT_CASE.history, resolve: (row) => contentOf(row).history }),
    variables: t.field({ type: "JSON", description: ABOUT_CASE.variables, resolve: (row) => contentOf(row).variables }),
    toolResults: t.field({
      type: "JSON",
      description: ABOUT_CASE.toolResults,
      resolve: (row) => contentOf(row).toolResults,
    }),
    expectedOutput: t.string({
      nullable: true,
      description: ABOUT_CASE.expectedOutput,
      resolve: (row) => contentOf(row).expectedOutput,
    }),
    context: t.stringList({ description: ABOUT_CASE.context, resolve: (row) => contentOf(row).context }),
    rubric: t.string({ nullable: true, description: ABOUT_CASE.rubric, resolve: (row) => contentOf(row).rubric }),
    expectedToolCalls: t.field({
      type: [ExpectedToolCall],
      description: ABOUT_CASE.expectedToolCalls,
      resolve: (row) => contentOf(row).expectedToolCalls,
    }),
    expectedStatus: t.int({
      nullable: true,
      description: ABOUT_CASE.expectedStatus,
      resolve: (row) => contentOf(row).expectedStatus,
    }),
    metrics: t.field({
      type: [MetricChoice],
      description: ABOUT_CASE.metrics,
      resolve: (row) => contentOf(row).metrics,
    }),
    mustPass: t.boolean({ description: ABOUT_CASE.mustPass, resolve: (row) => contentOf(row).mustPass }),
  }),
});
