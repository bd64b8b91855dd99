import { isJsonObject } from "../../platform/core/json.ts";
import { print, table } from "../terminal/print.ts";
import { type PluginFlags, withMetrics } from "./scorer.ts";

export async function listMetrics(flags: PluginFlags): Promise<void> {
  const metrics = await withMetrics(flags, (registry) => registry.list());
  const rows = metrics.map(({ name, builtIn, defaultThreshold, requires, optionsSchema, description }) => {
    const options = isJsonObject(optionsSchema?.properties) ? Object.keys(optionsSchema.properties) : [];
    return [
      builtIn ? name : `${name} (plugin)`,
      String(defaultThreshold),
      requires.includes("judge") ? "yes" : "no",
      options.length > 0 ? `${description} Options: ${options.join(", ")}.` : description,
    ];
  });
  print(flags.json, metrics, table([["Metric", "Threshold", "Judge", "Checks"], ...rows]));
}
