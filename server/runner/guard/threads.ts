// Anthropic's SDK has the provider keep a conversation as a thread, and then sends only its new messages. That hides the
// tools from the guard, and a thread cannot be asked twice from one place. So no thread is ever made, and a request to
// continue one is told that it is lost, upon which the SDK sends the whole conversation.
import { objectIn } from "../../engine/providers/formats/fields.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { stopped } from "./allowed.ts";
import { type Answer, errorAnswer } from "./answers.ts";
import type { Session } from "./session.ts";

export function continuesThread({ thread }: JsonObject): boolean {
  return Boolean(thread) && objectIn(thread).type !== "create";
}

export function withoutThread({ thread: _, ...request }: JsonObject): JsonObject {
  return request;
}

export function threadLost(session: Session): Answer {
  const message =
    "The agent continued a thread that the provider stores, and did not send the whole conversation when the guard asked for it. Send every message with each request.";
  session.untilNextReply = stopped(message);
  return errorAnswer(404, { type: "not_found_error", message, details: { error_code: "thread_not_found" } }, {});
}
