import { z } from "zod";
import type { HistoryMessage } from "../../../engine/generation/history.ts";
import {
  id,
  json,
  jsonObject,
  list,
  name,
  nonBlankText,
  optionalText,
  text,
  withDefault,
} from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";

export const earlierCallInput = z.strictObject({
  id: name
    .nullish()
    .describe("What its result refers to it by. Without ids, results follow in the order of the calls."),
  name: name.describe("The tool's name."),
  arguments: withDefault(jsonObject, {}).describe("Its arguments, as an object."),
});

export const messageInput = z.strictObject({
  role: z.enum(["system", "user", "assistant", "tool"]).describe("Who sent it: system, user, assistant or tool."),
  content: text.nullish().describe("Its text, or a tool's result. Only a message with tool calls can go without."),
  toolCalls: list(earlierCallInput, LIMITS.callsPerReply).describe("An assistant's calls. Their results must follow."),
  toolCallId: name.nullish().describe("On a tool's result, the id of its call."),
  isError: withDefault(z.boolean(), false).describe("On a tool's result, whether the call failed."),
});

/** What a message does not use is left out, so that one of plain text is stored and hashed as it was in release 1.0. */
export const historyInput = list(
  messageInput
    .refine(({ content, toolCalls }) => content != null || toolCalls.length > 0, {
      path: ["content"],
      error: "Required.",
    })
    .transform(
      ({ role, content, toolCalls, toolCallId, isError }): HistoryMessage => ({
        role,
        content: content ?? "",
        ...(toolCalls.length > 0 && { toolCalls: toolCalls.map(({ id, ...call }) => (id ? { id, ...call } : call)) }),
        ...(toolCallId && { toolCallId }),
        ...(isError && { isError }),
      }),
    ),
);

export const simulatedUserInput = z.strictObject({
  goal: nonBlankText.describe("What the user wants from the conversation."),
  knows: optionalText.describe("The facts that the user can give when asked, and any that it does not know."),
  persona: optionalText.describe("How the user behaves and writes."),
  maxTurns: withDefault(z.int().min(1).max(LIMITS.turns), 10).describe(
    "The most messages that it sends, the opening line included. The default is 10.",
  ),
  model: withDefault(id.nullable(), null).describe("The id of the model that plays it. The default is the judge."),
});

export const toolMockInput = z.strictObject({
  tool: name.describe("The tool's name."),
  when: withDefault(jsonObject, {}).describe("Arguments that a call must have, as an object. It may have more."),
  result: withDefault(json, null).describe("What the call is answered with: text, or any other JSON value."),
  error: optionalText.describe("Makes the call fail with this message, in place of a result."),
  times: withDefault(z.int().min(1).max(1_000_000).nullable(), null).describe(
    "How many calls it answers in one case run. Null means any number.",
  ),
  required: withDefault(z.boolean(), false).describe("Whether the case errors if no call used it."),
});
