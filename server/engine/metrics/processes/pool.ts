import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../platform/core/errors.ts";
import { Fault } from "../../../platform/core/fault.ts";
import { createSlots } from "../../../platform/outbound/slots.ts";
import { createPool } from "../../../platform/processes/pool.ts";
import { type Description, validResult } from "../../judging/metric.ts";
import type { MetricResult } from "../../judging/plugin.ts";
import type { MetricCall, RunMetric } from "../../judging/types.ts";
import { callInProcess } from "./call.ts";
import { type OnPrinted, type PluginProcess, startPluginProcess } from "./process.ts";

/** How long a plugin has to act on its `signal` before its process is ended. */
const GRACE_MS = 100;
/** A process that has grown by this much since its first score is replaced between two, so a leak errors neither. */
const LEAKED_BYTES = 64 * 2 ** 20;

export interface MetricProcesses {
  run: RunMetric;
  close(): Promise<void>;
}

/**
 * Runs one metric in up to `size` processes, started when needed. A process has one score at a time and serves no other
 * metric, so ending it loses only that score, and a stuck metric makes no other wait.
 */
export function runInProcesses(file: string, metric: Description, size: number, onPrinted: OnPrinted): MetricProcesses {
  const { name, version } = metric;
  const inSlot = createSlots();
  const pool = createPool(start);
  const firstSizes = new WeakMap<PluginProcess, number>();

  async function start(): Promise<PluginProcess> {
    const unloadable = (reason: string) => new Fault("METRIC_FAILED", `${name} could not be loaded. ${reason}`);
    const plugin = await startPluginProcess(file, onPrinted).catch((error) => {
      throw unloadable(messageOf(error));
    });
    if (plugin.metrics.some((loaded) => loaded.name === name && loaded.version === version)) return plugin;
    // Otherwise the score would be stored under a version that did not produce it.
    await plugin.stop();
    throw unloadable("The file has changed since start-up. Restart Proofrun.");
  }

  async function score(plugin: PluginProcess, call: MetricCall): Promise<MetricResult> {
    call.limit.signal.throwIfAborted();
    const end = await callInProcess(plugin, metric, call);
    if (end.type === "lost") {
      plugin.send({ type: "abort" });
      await sleep(GRACE_MS);
      await plugin.stop();
      throw end.reason;
    }
    const firstSize = firstSizes.get(plugin) ?? end.memory;
    firstSizes.set(plugin, firstSize);
    if (end.memory - firstSize > LEAKED_BYTES) await plugin.stop();
    if (end.type === "failed") throw new Fault(end.fault.code, end.fault.message);
    return validResult(name, end.result);
  }

  return {
    run: (call) => inSlot({ id: name, concurrency: size }, call.limit, () => pool.use((plugin) => score(plugin, call))),
    close: pool.close,
  };
}
