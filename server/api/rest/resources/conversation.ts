import { z } from "zod";
import { messageInput, simulatedUserInput } from "../../../domain/catalog/content/conversation-input.ts";
import { metricChoiceInput, turnInput } from "../../../domain/catalog/content/input.ts";
import type { Conversation } from "../../../engine/generation/conversation.ts";
import { json, jsonObject, list, name } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import { component } from "../conventions/components.ts";
import { conceptFields, lowerCase, restFields } from "../conventions/field-names.ts";
import { presentUsage, usage } from "./run-summary.ts";

export const expectedCall = z.union(
  [name, z.strictObject({ name, arguments: jsonObject.nullish() })],
  'Must be a tool\'s name, or {"name": ..., "arguments": {...}}.',
);

const metric = z.union([name, metricChoiceInput], "Must be a metric's name, or its name, threshold and options.");

export const messageBody = z.strictObject(restFields(messageInput.shape));
export const userBody = z.strictObject(restFields(simulatedUserInput.shape));
export const turnBody = z.strictObject({
  input: turnInput.shape.input,
  ...restFields(turnInput.omit({ input: true }).shape),
  expected_tool_calls: list(expectedCall).describe("The tools that the target should call in this turn."),
  metrics: list(metric, LIMITS.metricsPerCase).describe("What this turn's answer must pass."),
});

/** A name that stands for an object with only that name. */
export function named(item: unknown): unknown {
  return typeof item === "string" ? { name: item } : item;
}

export function turnFields({ metrics, expected_tool_calls: calls, ...others }: z.input<typeof turnBody>): object {
  return conceptFields({ ...others, metrics: metrics?.map(named), expected_tool_calls: calls?.map(named) });
}

export const conversation = component(
  "Conversation",
  z.object({
    turns: z
      .array(
        z.object({
          turn: z.int().describe("Counts from 1."),
          input: z.string().describe("What the user said."),
          output: z.string().nullable().describe("The answer. Null if the target ended in a fault."),
          tool_calls: z
            .array(z.object({ name: z.string(), arguments: json }))
            .nullable()
            .describe("The calls that the target tried to make in this turn. Null when unknown."),
        }),
      )
      .describe("The turns so far."),
    ending: z.string().nullable().describe("Why it ended, such as script_finished, user_finished or max_turns."),
    user_usage: usage.describe("What the simulated user consumed."),
  }),
);

export function presentConversation({ turns, ending, userUsage }: Conversation): z.output<typeof conversation> {
  return {
    turns: turns.map(({ input, output, toolCalls }, index) => ({
      turn: index + 1,
      input,
      output,
      tool_calls: toolCalls,
    })),
    ending: ending && lowerCase(ending),
    user_usage: presentUsage(userUsage),
  };
}
