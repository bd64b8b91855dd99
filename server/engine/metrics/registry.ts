import { z } from "zod";
import builtIns from "../../../plugins/index.ts";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { Fault } from "../../platform/core/fault.ts";
import type { JsonObject } from "../../platform/core/json.ts";
import { withDigitStrings } from "../../platform/core/long-integers.ts";
import { fileOf } from "../../platform/core/own-programs.ts";
import { callMetric, checkOptions, type Description, describeMetric, validOptions } from "../judging/metric.ts";
import type { Metric } from "../judging/plugin.ts";
import type { MetricInfo, MetricRegistry, RunMetric } from "../judging/types.ts";
import { runInProcesses } from "./processes/pool.ts";
import { isPython, type OnPrinted, startPluginProcess } from "./processes/process.ts";

interface Installed {
  info: MetricInfo;
  /** Who has the name, for when another wants it. */
  origin: string;
  options: z.ZodType | undefined;
  run: RunMetric;
  close?(): Promise<unknown>;
}

/** Processes per metric. A judged plugin mostly waits, and a built-in one needs a process only when it burns a core. */
const PROCESSES = { builtIn: 2, plain: 4, judged: 8 };

/** A plugin may have had one of these names before a built-in metric did, and keeps it. List every new built-in here. */
const ADDED_SINCE_1_0 = ["ActionClaims", "Number", "Similarity", "TaskCompletion", "ToolArguments"];

const toStandardError: OnPrinted = (_file, text) => void process.stderr.write(text);

/** The built-in metrics, and those of the given files, folders and packages. Throws a `SetupError` for a bad plugin. */
export async function loadMetrics(pluginSpecs: string[], onPrinted = toStandardError): Promise<MetricRegistry> {
  const outside = await outsideMetrics(pluginSpecs, onPrinted);
  const installed = new Map<string, Installed>();
  for (const metric of [...builtIns.map((metric) => builtIn(metric, onPrinted)), ...outside]) {
    const { name } = metric.info;
    const rival = [...installed.values()].find(({ info }) => info.name.toLowerCase() === name.toLowerCase());
    if (rival?.info.builtIn && ADDED_SINCE_1_0.includes(rival.info.name)) installed.delete(rival.info.name);
    else if (rival) throw unloadable(metric.origin, `The name ${name} is taken by ${rival.origin}. Rename the metric.`);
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

function builtIn(metric: Metric, onPrinted: OnPrinted): Installed {
  const description = describeMetric(metric);
  const known = { info: infoOf(description, true), origin: "a built-in metric", options: metric.options };
  if (metric.timeoutSeconds !== undefined) {
    const file = fileOf("engine/metrics/hosts/built-ins");
    return { ...known, ...runInProcesses(file, description, PROCESSES.builtIn, onPrinted) };
  }
  return {
    ...known,
    run: ({ sample, options, judge, limit }) => callMetric(metric, { ...sample, options, judge, signal: limit.signal }),
  };
}

async function outsideMetrics(specs: string[], onPrinted: OnPrinted): Promise<Installed[]> {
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
  for (const file of new Set(files)) metrics.push(...(await metricsIn(file, onPrinted)));
  return metrics;
}

async function metricsIn(file: string, onPrinted: OnPrinted): Promise<Installed[]> {
  try {
    const { metrics, stop } = await startPluginProcess(file, onPrinted);
    await stop();
    return metrics.map((description) => outsideMetric(file, description, onPrinted));
  } catch (error) {
    throw unloadable(file, messageOf(error));
  }
}

/** A plugin's code never runs in this process. So its options are checked here by their JSON Schema. */
function outsideMetric(file: string, description: Description, onPrinted: OnPrinted): Installed {
  const { name, optionsSchema, requires } = description;
  const options = optionsSchema ? z.fromJSONSchema(optionsSchema) : undefined;
  const size = requires.includes("judge") ? PROCESSES.judged : PROCESSES.plain;
  const { run, close } = runInProcesses(file, description, size, onPrinted);
  // Node's host prepares a call itself, with the plugin's own schema.
  const runPython: RunMetric = async (call) =>
    run({
      ...call,
      sample: withDigitStrings(call.sample),
      options: validOptions(name, options, call.options) as JsonObject,
    });
  return { info: infoOf(description, false), origin: file, options, run: isPython(file) ? runPython : run, close };
}

function infoOf(
  { timeoutSeconds: _time, memoryMebibytes: _memory, ...published }: Description,
  builtIn: boolean,
): MetricInfo {
  return { ...published, builtIn };
}

function unloadable(plugin: string, reason: string): SetupError {
  return new SetupError(`Cannot load the plugin ${plugin}. ${reason}`);
}
