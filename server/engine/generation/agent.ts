import { Fault } from "../../platform/core/fault.ts";
import { cannedResult } from "./canned-result.ts";
import type { Frame } from "./frame.ts";
import { argumentsOf, finalAnswer, openingMessages, requireWhole, takeTurn, withResults } from "./model-turn.ts";
import { recordToolCall, recordToolResult } from "./trail.ts";
import type { ModelAgent, Prompt } from "./types.ts";

/** Runs the agent's loop. No tool is ever executed: each call is recorded, and answered from the case. */
export async function askAgent(agent: ModelAgent, prompt: Prompt, frame: Frame): Promise<string> {
  const model = agent.model ?? frame.leaderModel;
  if (!model) {
    throw new Fault("NO_MODEL", `The agent "${agent.name}" has no model. Give it one, or test it within a team.`);
  }

  let messages = openingMessages(agent.instructions, prompt);
  for (let step = 0; step < agent.maxSteps; step++) {
    const turn = await takeTurn(model, { messages, tools: agent.tools }, frame);
    if (turn.toolCalls.length === 0) return finalAnswer(turn, frame);

    for (const call of turn.toolCalls) recordToolCall(frame, call.name, argumentsOf(call) ?? call.arguments);
    requireWhole(turn, frame);
    const results = turn.toolCalls.map((call) => {
      const result = cannedResult(call, prompt);
      recordToolResult(frame, call.name, result);
      return result.content;
    });
    messages = [...messages, ...withResults(turn, results)];
  }
  throw new Fault(
    "STEP_LIMIT",
    `The agent "${agent.name}" was still calling tools after ${agent.maxSteps} steps. Give the case canned results for those tools, or raise the agent's step limit.`,
  );
}
