import { goodReply, isJudgeRequest } from "../../support/judge-replies.ts";
import type { ModelReply, ModelRequest } from "../../support/model-server.ts";

/** With an integer beyond 2^53, which is stored in a form of its own. */
const ARGUMENTS = '{"order":7,"customer":9007199254740993}';

/** One scripted model for every part: the judge, a simulated user, and an agent that calls `find` if it has it. */
export function playEveryPart(request: ModelRequest): ModelReply {
  if (!request.body.messages) return "OK";
  if (isJudgeRequest(request)) return goodReply(request);
  const { tools, messages } = request.body;
  if (messages[0]?.content.includes("###STOP###")) return messages.length < 4 ? "It is order 7." : "###STOP###";
  const callsFind = tools?.[0]?.function.name === "find" && messages.at(-1)?.role === "user";
  return callsFind ? { toolCalls: [{ name: "find", arguments: ARGUMENTS }] } : "OK";
}
