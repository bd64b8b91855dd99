import { create } from "../../support/arrange.ts";
import { exchange, needlessRefund, sendSpans } from "../../support/otlp.ts";
import { delivery, mutate, type Stage } from "./stage.ts";

/** Redacted traces with tool calls and thumbs, a monitor that they brought down, and the label and case made of one. */
export async function addTraces({ api, ids, skipMinute }: Stage): Promise<void> {
  const settings = { redactionPatterns: ["\\w{1,64}@example\\.com"], retentionDays: 90 };
  await mutate(api, "updateTraceSettings", settings, "{ retentionDays }");
  const metrics = [{ name: "AnswerRelevancy" }, { name: "Contains", options: { value: "OK" } }];
  const watch = { service: "shop", metrics, judgeModelId: ids.model, samplePercent: 100, alertBelow: 90 };
  const monitorId = await create(api, "Monitor", { name: "Shop", ...watch });

  const refund = needlessRefund({ "gen_ai.conversation.id": "thread-1", "user.id": "sam@example.com" });
  const { traceId } = refund[0];
  await sendSpans(api, [...refund, exchange("Write to sam@example.com.", "No.")]);
  await mutate(api, "rateTrace", { traceId, thumbs: "DOWN", comment: "I did not ask for a refund." }, "");
  skipMinute();
  await delivery(api, ids.webhook, "MONITOR_FELL");

  const queue = await mutate(api, "createReviewQueue", { name: "Production", monitorId }, "{ next { id } }");
  await mutate(api, "reviewQueueItem", { itemId: queue.next.id, passed: false, comment: "Unhelpful." });
  const lesson = { traceIds: [traceId], targetId: ids.agent, forbiddenTools: ["issue_refund"] };
  await mutate(api, "createCasesFromTraces", lesson);
}
