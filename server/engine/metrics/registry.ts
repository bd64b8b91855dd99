import { z } from "zod";
import builtIns from "../../../plugins/index.ts";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { Fault } from "../../platform/core/fault.ts";
import { ownModule } from "../../platform/core/thread.ts";
import { callMetric, checkOptions, type Description, describeMetric } from "../judging/metric.ts";
import type { Metric } from "../judging/plugin.ts";
import type { MetricInfo, MetricRegistry, RunMetric } from "../judging/types.ts";
import { createPool } from "./threads/pool.ts";
import { startMetricThread } from "./threads/thread.ts";

interface Installed {
  info: MetricInfo;
  /** Who has the name, for when another wants it. */
  origin: string;
  options: z.ZodType | undefined;
  run: RunMetric;
  close?(): Promise<unknown>;
}

/** Threads per metric. A judged plugin mostly waits, and a built-in one needs a thread only when it burns a core. */
const THREADS = { builtIn: 2, plain: 4, judged: 8 };

/** The built-in metrics, and those of the given files, folders and packages. Throws a `SetupError` for a bad plugin. */
export async function loadMetrics(pluginSpecs: string[]): Promise<MetricRegistry> {
  const installed = new Map<string, Installed>();
  for (const metric of [...builtIns.map(builtIn), ...(await outsideMetrics(pluginSpecs))]) {
    const { name } = metric.info;
    const rival = [...installed.values()].find(({ info }) => info.name.toLowerCase() === name.toLowerCase());
    if (rival) throw unloadable(metric.origin, `The name ${name} is taken by ${rival.origin}. Rename the metric.`);
    installed.set(name, metric);
  }
  const unknown = `Not an installed metric. Choose from: ${[...installed.keys()].join(", ")}.`;

  return {
    list: () => [...installed.values()].map(({ info }) => info),
    get: (name) => installed.get(name)?.info,
    checkChoice({ name, options }) {
      const metric = installed.get(name);
      if (!metric) return [{ field: "name", message: unknown }];
      return checkOptions(name, metric.options, options).issues ?? [];
    },
    async run(name, call) {
      const metric = installed.get(name);
      if (metric) return metric.run(call);
      throw new Fault(
        "METRIC_FAILED",
        `${name} is not installed. Add it to PROOFRUN_PLUGINS, or choose another metric.`,
      );
    },
    async close() {
      await Promise.all([...installed.values()].map((metric) => metric.close?.()));
    },
  };
}

function builtIn(metric: Metric): Installed {
  const description = describeMetric(metric);
  const known = { info: infoOf(description, true), origin: "a built-in metric", options: metric.options };
  if (metric.timeoutSeconds !== undefined) {
    const file = ownModule(new URL("../../../plugins/index", import.meta.url));
    return { ...known, ...createPool(file, description, THREADS.builtIn) };
  }
  return {
    ...known,
    run: ({ sample, options, judge, limit }) => callMetric(metric, { ...sample, options, judge, signal: limit.signal }),
  };
}

async function outsideMetrics(specs: string[]): Promise<Installed[]> {
  if (specs.length === 0) return [];
  const { pluginFiles } = await import("./plugin-files.ts");
  const files = specs.flatMap((spec) => {
    try {
      return pluginFiles(spec);
    } catch (error) {
      throw unloadable(spec, messageOf(error));
    }
  });
  const metrics: Installed[] = [];
  for (const file of new Set(files)) metrics.push(...(await metricsIn(file)));
  return metrics;
}

/** A plugin's code never runs in this thread. So its options are checked here by their JSON Schema. */
async function metricsIn(file: string): Promise<Installed[]> {
  const thread = startMetricThread(file);
  try {
    return (await thread.loaded).map((description) => ({
      info: infoOf(description, false),
      origin: file,
      options: description.optionsSchema ? z.fromJSONSchema(description.optionsSchema) : undefined,
      ...createPool(file, description, description.requires.includes("judge") ? THREADS.judged : THREADS.plain),
    }));
  } catch (error) {
    throw unloadable(file, messageOf(error));
  } finally {
    await thread.stop();
  }
}

function infoOf({ timeoutSeconds: _, ...published }: Description, builtIn: boolean): MetricInfo {
  return { ...published, builtIn };
}

function unloadable(plugin: string, reason: string): SetupError {
  return new SetupError(`Cannot load the plugin ${plugin}. ${reason}`);
}
