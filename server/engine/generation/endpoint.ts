import { Fault } from "../../platform/core/fault.ts";
import { addUsage } from "../../platform/core/usage.ts";
import { parseJson } from "../../platform/outbound/parse-json.ts";
import { excerpt, scrub, shownUrl } from "../../platform/outbound/secrets.ts";
import { splitReasoning } from "../providers/reasoning.ts";
import { hasCallMarkup, toolCallAsText } from "../providers/text-calls.ts";
import { recognisedResult } from "./canned-result.ts";
import { checkIsAnswer } from "./endpoint-body.ts";
import type { Send } from "./endpoint-call.ts";
import { checkWhole } from "./endpoint-ending.ts";
import { passagesIn, readReply, toolCallsIn } from "./endpoint-reply.ts";
import { endpointRequest, traceIdOf } from "./endpoint-request.ts";
import { usageIn } from "./endpoint-usage.ts";
import type { Frame } from "./frame.ts";
import { record, recordToolCall, recordToolResult, warn } from "./trail.ts";
import type { Endpoint, Prompt } from "./types.ts";

/** Gets the answer of an agent or a step behind a URL. The frame's trail must be this call's alone. */
export async function askEndpoint(send: Send, endpoint: Endpoint, prompt: Prompt, frame: Frame): Promise<string> {
  const { context, trail } = frame;
  const credentials = context.credentialsOf(endpoint.id);
  const url = shownUrl(endpoint.url);
  const quoted = (text: string) => excerpt(text, credentials) || "no body";
  await context.agentMeter?.admit(context.limit);
  trail.traceId = traceIdOf(context.caseRunId);
  trail.toolCalls = null;
  // What the other side spends on its models is unknown until its reply says.
  const spent = trail.usage;
  trail.usage = { ...spent, cost: null };

  const reply = await send(endpoint, endpointRequest(endpoint, credentials, prompt, frame), frame);
  const { status, text } = reply;
  trail.statusCode = status;
  const succeeded = status < 300;
  const isResult = frame.statusIsResult && (context.unscoredStatus ?? status) === status;
  if (!succeeded && !isResult) {
    throw new Fault("ENDPOINT_STATUS", `${url} answered HTTP ${status} (${quoted(text)}). ${adviceOn(status)}`);
  }

  const reported = readReply(reply, endpoint);
  const usage = usageIn(reply.stream?.events ?? [{ json: reported.documents[0] }], endpoint.usagePath);
  if (usage) {
    trail.usage = addUsage(spent, usage);
    await context.agentMeter?.report({ name: frame.speaker, usage, isGuarded: false }, context.limit);
  }
  // An error need not have the shape of an answer, and it may echo the credentials that it refuses.
  const said = succeeded ? (reported.output ?? "") : scrub(reported.output || text, credentials);
  const { answer, reasoning } =
    parseJson(said) === undefined ? splitReasoning(said, { loneClosingTag: false }) : { answer: said, reasoning: null };
  record(frame, "REASONING", reported.reasoning);
  record(frame, "REASONING", reasoning ?? "");
  const toolCalls = toolCallsIn(reported, endpoint.toolCallsPath);
  if (toolCalls) trail.toolCalls = [];
  for (const { name, arguments: given, result } of toolCalls ?? []) {
    recordToolCall(frame, name, given);
    if (result) recordToolResult(frame, name, recognisedResult(name, given, result, prompt));
  }
  trail.retrievedContext = passagesIn(reported, endpoint.retrievedContextPath);
  record(frame, "MESSAGE", answer);

  if (succeeded) checkWhole(reply, reported, endpoint, quoted);
  if (succeeded && !reply.stream && endpoint.outputPath === null && !frame.takesAnyBody) {
    checkIsAnswer(reply, reported, url, quoted);
  }
  if (reply.stream?.isEndAssumed) {
    const message = `The lines of JSON from ${url} do not say when they are complete, so half an answer would be scored as a whole one. End them with a line that has "done": true.`;
    warn(frame, "STREAM_END_ASSUMED", message);
  }
  if (succeeded && hasCallMarkup(answer)) throw toolCallAsText(frame.speaker);
  if (answer.trim() || !succeeded || (frame.statusIsResult && !text.trim())) return answer;
  if (reported.output === undefined && endpoint.outputPath !== null && text.trim()) {
    throw new Fault(
      "BAD_REPLY",
      `The reply from ${url} has nothing at "${endpoint.outputPath}" (${quoted(text)}). Correct the path to the answer.`,
    );
  }
  throw new Fault("NO_OUTPUT", `${url} answered HTTP ${status} with a blank answer. Check that server's log.`);
}

function adviceOn(status: number): string {
  if (status < 400) return "Proofrun follows no redirects, so use the final URL.";
  if (status === 401 || status === 403)
    return "Check the target's headers. Changing its URL drops those that are not given again.";
  return "If that is the right answer, make it the case's expected status.";
}
