import { percent } from "../../engine/statistics/estimate.ts";
import type {
  Canary,
  Candidate,
  Run,
  Target,
  Version,
  WebhookDelivery,
  WebhookEvent,
} from "../../platform/db/client.ts";
import type { App } from "../app.ts";
import { stopReason } from "../results/runs/max-cost.ts";
import { planOf } from "../results/runs/plan.ts";
import { storedSummary } from "../results/runs/summary.ts";

/** What an event says, to people and to programs. */
export interface Message {
  summary: string;
  /** Where the console shows it. */
  path: string;
  data: object;
}

type CandidateInFull = Candidate & { target: Target; version: Version; baselineVersion: Version };

const TYPES: Record<WebhookEvent, string> = {
  RUN_FINISHED: "run.finished",
  RUN_FAILED: "run.failed",
  CANARY_DECIDED: "canary.decided",
  MONITOR_FELL: "monitor.fell",
  BUDGET_WARNING: "budget.warning",
  BUDGET_EXCEEDED: "budget.exceeded",
  TEST: "webhook.test",
};

export const TEST_MESSAGE: Message = { summary: "This is a test from Proofrun.", path: "/", data: {} };

/** A Standard Webhooks payload. With `text`, it is also a message for a Slack incoming webhook. */
export function bodyOf(app: App, event: WebhookEvent, { summary, path, data }: Message): string {
  const url = app.settings.publicUrl ? app.settings.publicUrl + path : null;
  const text = slackText(url ? `${summary} ${url}` : summary);
  return JSON.stringify({ type: TYPES[event], timestamp: app.now(), text, data: { ...data, url } });
}

/** The run that a delivery tells of. For a canary, that of the new version. */
export function runIdOf({ event, body }: WebhookDelivery): string | null {
  if (event === "CANARY_DECIDED") return JSON.parse(body).data.candidate.run_id;
  return event === "RUN_FINISHED" || event === "RUN_FAILED" ? JSON.parse(body).data.id : null;
}

export function runMessage(run: Run): Message {
  const { id, name, labels, total, passed, failed, errored, cancelled } = run;
  const { target, passThreshold } = planOf(run);
  const status = run.status.toLowerCase();
  const passRate = (passed * 100) / total;
  const mustPass = storedSummary(run)?.mustPass;
  const facts = [
    `${passed} of ${total} passed (${percent(passRate)}, needs ${passThreshold}%)`,
    errored > 0 && `${errored} errored`,
    mustPass && mustPass.failed + mustPass.errored > 0 && "a must-pass case did not pass",
  ];
  const subject = name === target.name ? `"${name}"` : `"${name}" on "${target.name}"`;
  return {
    summary: `Run ${status}: ${subject}. ${facts.filter(Boolean).join(", ")}.${run.stoppedBy ? ` ${stopReason(run.stoppedBy)}` : ""}`,
    path: `/runs/${id}`,
    data: {
      id,
      name,
      status,
      stopped_by: run.stoppedBy,
      trigger: run.trigger.toLowerCase(),
      labels,
      author: run.author,
      suite_id: run.suiteId,
      target_id: run.targetId,
      target_name: target.name,
      version_id: run.versionId,
      revision: target.revision,
      counts: { total, passed, failed, errored, cancelled },
      pass_rate: passRate,
      pass_threshold: passThreshold,
      created_at: run.createdAt,
      finished_at: run.finishedAt,
    },
  };
}

export function canaryMessage(canary: Canary, candidate: CandidateInFull): Message {
  const { id, reason, suiteName } = canary;
  const { target, version, baselineVersion } = candidate;
  const status = canary.status.toLowerCase();
  const isLive = target.liveVersionId === version.id;
  const held = candidate.status === "TESTING" ? "It waits for other canaries." : "It is not live.";
  return {
    summary: `Canary ${status}: version ${version.number} of "${target.name}" in "${suiteName}". ${reason} ${isLive ? "It is live." : held}`,
    path: `/targets/${target.id}`,
    data: {
      id,
      status,
      reason,
      suite_id: canary.suiteId,
      suite_name: suiteName,
      target_id: target.id,
      target_name: target.name,
      pass_threshold: canary.passThreshold,
      max_regression: canary.maxRegression,
      baseline: sideOf(baselineVersion, canary.baselineRunId, canary.baselinePassRate),
      candidate: {
        ...sideOf(version, canary.candidateRunId, canary.candidatePassRate),
        status: candidate.status.toLowerCase(),
        is_live: isLive,
      },
    },
  };
}

function sideOf(version: Version, runId: string | null, passRate: number | null): object {
  const { id, number, revision } = version;
  return { version_id: id, version_number: number, revision, run_id: runId, pass_rate: passRate };
}

/** Slack reads mentions and disguised links out of angle brackets, and asks for these three to be escaped. */
function slackText(text: string): string {
  return text.replace(/\s+/g, " ").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
