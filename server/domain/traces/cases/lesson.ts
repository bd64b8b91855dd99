import { isDeepStrictEqual } from "node:util";
import { isSameChoice } from "../../../engine/judging/choice.ts";
import type { MetricChoice, MetricRegistry } from "../../../engine/judging/types.ts";
import type { TracedConversation } from "../../../engine/traces/conversation.ts";
import { setApart } from "../../catalog/content/merge.ts";
import type { Lesson } from "../../catalog/replay/replay.ts";
import type { Check } from "../monitors/checks.ts";
import { fieldsOfMonitor } from "../monitors/monitors.ts";
import type { TraceRow } from "../traces.ts";

/** What a trace's user and its monitors have said is wrong with it. The metrics that caught it go on to guard the case. */
export function learntFrom(
  { thumbs, comment }: TraceRow,
  { retrievedContext }: TracedConversation,
  checks: Check[],
  registry: MetricRegistry,
): Lesson {
  const metrics: MetricChoice[] = [];
  const reasons: string[] = [];
  for (const { scores, monitor } of checks) {
    for (const score of scores) {
      if (score.status !== "SCORED" || score.passed) continue;
      reasons.push(score.reason);
      const scored = { name: score.metric, label: score.label };
      const choice = fieldsOfMonitor(monitor).metrics.find((choice) => isSameChoice(choice, scored));
      if (choice && !metrics.some((known) => isDeepStrictEqual(known, choice))) metrics.push(setApart(choice, metrics));
    }
  }
  // Otherwise the passages are left out. A judge takes a case's context for the truth, and they may be the fault.
  const readsContext = metrics.some(({ name }) => registry.get(name)?.requires.includes("context"));
  return {
    whatWentWrong: (thumbs === "DOWN" && comment) || reasons.join(" ") || null,
    metrics,
    context: readsContext ? (retrievedContext ?? []).filter((passage) => passage.trim()) : [],
  };
}
