import { useDidUpdate } from "@mantine/hooks";
import { useField } from "../forms/form.tsx";
import type { ExpectedToolCallInput, MetricChoiceInput } from "../generated/graphql.ts";

/**
 * Ticks the metric that scores an expectation, at the moment when the expectation would start to go unscored. It can be
 * unticked again. A suite's case that chooses no metric is left alone, since it gets these without asking.
 */
export function useExpectedMetrics(isInSuite: boolean): void {
  const { value: chosen, set } = useField<MetricChoiceInput[]>("metrics");
  const choosesItsOwn = !isInSuite || chosen.length > 0;
  const needsTools = useField<ExpectedToolCallInput[]>("expectedToolCalls").value.length > 0 && choosesItsOwn;
  const needsStatus = typeof useField("expectedStatus").value === "number" && choosesItsOwn;

  useDidUpdate(() => {
    const needed = [...(needsTools ? ["ToolCorrectness"] : []), ...(needsStatus ? ["StatusCode"] : [])];
    const missing = needed.filter((metric) => !chosen.some(({ name }) => name === metric));
    if (missing.length > 0) set([...chosen, ...missing.map((name) => ({ name, options: {} }))]);
  }, [needsTools, needsStatus]);
}
