import { Fault } from "../../platform/core/fault.ts";
import type { ChatToolCall } from "../providers/types.ts";
import type { Frame } from "./frame.ts";
import { argumentsOf, finalAnswer, openingMessages, requireWhole, takeTurn, withResults } from "./model-turn.ts";
import { asText } from "./path.ts";
import { record, recordToolCall } from "./trail.ts";
import type { ModelAgent, Prompt } from "./types.ts";

const TOOLS_ARE_OFF = "Tools are off during tests, so this call was not run. Answer as well as you can without it.";
const BAD_ARGUMENTS = "The arguments were not valid JSON, so this call was not run.";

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
      const result = resultFor(call, prompt);
      record(frame, "TOOL_RESULT", result, call.name);
      return result;
    });
    messages = [...messages, ...withResults(turn, results)];
  }
  throw new Fault(
    "STEP_LIMIT",
    `The agent "${agent.name}" was still calling tools after ${agent.maxSteps} steps. Give the case canned results for those tools, or raise the agent's step limit.`,
  );
}

function resultFor(call: ChatToolCall, { toolResults }: Prompt): string {
  if (argumentsOf(call) === undefined) return BAD_ARGUMENTS;
  return Object.hasOwn(toolResults, call.name) ? asText(toolResults[call.name] ?? null) : TOOLS_ARE_OFF;
}
