import type { App } from "../domain/app.ts";
import { openCredentials, pinModel } from "../domain/models/pin.ts";
import {
  claimTraces,
  passOverUntil,
  quietSince,
  recordCheck,
  releaseClaim,
  type Verdict,
} from "../domain/traces/monitors/checks.ts";
import { fieldsOfMonitor } from "../domain/traces/monitors/monitors.ts";
import { accountOf, stateOf } from "../domain/traces/monitors/state.ts";
import { spansOf } from "../domain/traces/traces.ts";
import { caseOutcome } from "../engine/judging/outcome.ts";
import { scoreSample } from "../engine/judging/score.ts";
import { conversationOf } from "../engine/traces/conversation.ts";
import { sampleOfTrace } from "../engine/traces/sample.ts";
import { repeat } from "../platform/core/repeat.ts";
import type { Running } from "../platform/core/running.ts";
import { TimeLimit } from "../platform/core/time-limit.ts";
import type { Monitor } from "../platform/db/client.ts";
import { isOutage } from "../platform/db/retry.ts";

const TICK_MS = 1000;
/** All that a test run can find ahead of it at the judge, for each monitor. */
const TRACES_AT_ONCE = 4;

/** Scores traces for the monitors. Each goes at its own pace, so a slow judge holds up no other. */
export function startMonitors(app: App): Running {
  const report = (err: unknown) => app.log[isOutage(err) ? "debug" : "error"]({ err }, "A monitor could not go on");
  const busy = new Map<string, Promise<unknown>>();
  const ticking = repeat(
    TICK_MS,
    async (stopping) => {
      for (const id of await monitorsWithTraces(app)) {
        if (busy.has(id)) continue;
        busy.set(
          id,
          catchUp(app, id, stopping)
            .catch(report)
            .finally(() => busy.delete(id)),
        );
      }
    },
    report,
  );
  return {
    async stop() {
      await ticking.stop();
      await Promise.all(busy.values());
    },
  };
}

async function monitorsWithTraces(app: App): Promise<string[]> {
  const monitors = await app.prisma.$queryRaw<{ id: string }[]>`
    select id from monitors where enabled and exists (
      select from traces where (workspace_id, service) = (monitors.workspace_id, monitors.service)
        and received_at >= checked_until and received_at < ${quietSince(app.now())})`;
  return monitors.map(({ id }) => id);
}

async function catchUp(app: App, id: string, stopping: AbortSignal): Promise<void> {
  while (!stopping.aborted) {
    const monitor = await app.prisma.monitor.findUnique({ where: { id } });
    const state = monitor && (await stateOf(app, monitor));
    if (state === "LIMIT_REACHED" || state === "BUDGET_SPENT")
      await passOverUntil(app.prisma, id, quietSince(app.now()));
    if (!monitor || state !== "SCORING") return;
    const traceIds = await claimTraces(app, id, TRACES_AT_ONCE);
    if (traceIds.length === 0) return;
    const recorded = await Promise.all(traceIds.map((traceId) => check(app, monitor, traceId, stopping)));
    if (recorded.includes(false)) return;
  }
}

/** False if the trace was put back, because the worker is stopping or the budget ran out before it was scored. */
async function check(app: App, monitor: Monitor, traceId: string, stopping: AbortSignal): Promise<boolean> {
  const verdict = await judge(app, monitor, traceId, stopping);
  const isUnpaid = verdict?.scores.some(
    (score) => score.status === "ERRORED" && score.error.code === "MAX_COST_REACHED",
  );
  if (!verdict || stopping.aborted || isUnpaid) return releaseClaim(app.prisma, monitor.id, traceId).then(() => false);
  await recordCheck(app, monitor.id, traceId, verdict);
  return true;
}

/** Null if the trace has been deleted. */
async function judge(app: App, monitor: Monitor, id: string, stopping: AbortSignal): Promise<Verdict | null> {
  const [spans = []] = await spansOf(app.prisma, [{ id }]);
  if (spans.length === 0) return null;
  const { output, error } = conversationOf(spans);
  // The user got no answer, which no metric should be able to pass.
  if (output === null && error !== null) return { status: "FAILED", scores: [] };

  const { workspaceId, judgeModelId } = monitor;
  const model = judgeModelId && (await app.prisma.model.findUnique({ where: { id: judgeModelId } }));
  const pinned = model ? pinModel(model) : null;
  const session = {
    credentialsOf: () => openCredentials(app.vault, pinned?.secrets),
    payer: { workspaceId, purpose: "MONITOR" as const, account: accountOf(monitor) },
  };
  const { judgingTimeoutS } = app.settings;
  const limit = new TimeLimit({
    seconds: judgingTimeoutS,
    message: `Judging took longer than ${judgingTimeoutS} s.`,
    within: stopping,
  });
  const scores = await scoreSample(app.metrics, fieldsOfMonitor(monitor).metrics, sampleOfTrace(spans), {
    limit,
    chat: app.chat.chatWith(session),
    embed: app.chat.embedWith(session),
    judgeModel: pinned?.settings ?? null,
    // The cache would keep what the judge quotes of a trace after that was deleted.
    cache: null,
  }).finally(() => limit.end());
  return { status: caseOutcome(scores).status, scores };
}
