import { useData } from "../api/use-data.ts";
import type { MetricsQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";

export type Metric = MetricsQuery["metrics"][number];

const Metrics = graphql(`query Metrics { metrics { name description defaultThreshold builtIn optionsSchema } }`);

graphql(`fragment Choice on MetricChoice { name label threshold options }`);

export function choiceName({ name, label }: { name: string; label?: string | null }): string {
  return label ? `${name} (${label})` : name;
}

/** Every installed metric, plugins included. */
export function useMetrics(): Metric[] {
  return useData(Metrics, {}).data?.metrics ?? [];
}
