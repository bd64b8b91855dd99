import type { MetricChoice as MetricChoiceValue, MetricInfo } from "../../../engine/judging/types.ts";
import { builder, type InputType, type ObjectType } from "../builder.ts";

const Metric = builder.objectRef<MetricInfo>("Metric").implement({
  description: "A way to score an answer from 0 to 1, where higher is better.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "The name to choose it by." }),
    version: t.exposeString("version", { description: "Changes when the metric would score differently." }),
    description: t.exposeString("description", { description: "What it checks." }),
    defaultThreshold: t.exposeFloat("defaultThreshold", { description: "The score that passes, unless one is set." }),
    builtIn: t.exposeBoolean("builtIn", { description: "False for a plugin from `PROOFRUN_PLUGINS`." }),
    requires: t.exposeStringList("requires", {
      description: "What it cannot score without: judge, output, context, expectedOutput, rubric or toolCalls.",
    }),
    optionsSchema: t.expose("optionsSchema", {
      type: "JSON",
      nullable: true,
      description: "A JSON Schema of its options. Null when it takes none.",
    }),
  }),
});

const ABOUT = {
  name: "The metric's name.",
  label: "Tells apart several uses of one metric. A case's choice refines its suite's only if their labels match.",
  threshold: "The score that passes, from 0 to 1. Null means the metric's default.",
  options: "The metric's options, as an object.",
};

export const MetricChoice: ObjectType<MetricChoiceValue> = builder
  .objectRef<MetricChoiceValue>("MetricChoice")
  .implement({
    description: "A metric as a case, a suite or a test step has chosen it.",
    fields: (t) => ({
      name: t.exposeString("name", { description: ABOUT.name }),
      label: t.exposeString("label", { nullable: true, description: ABOUT.label }),
      threshold: t.exposeFloat("threshold", { nullable: true, description: ABOUT.threshold }),
      options: t.expose("options", { type: "JSON", description: ABOUT.options }),
    }),
  });

export const MetricChoiceInput: InputType<{
  name: string;
  label?: string | null;
  threshold?: number | null;
  options?: unknown;
}> = builder.inputType("MetricChoiceInput", {
  description: "A metric to score with.",
  fields: (t) => ({
    name: t.string({ required: true, description: ABOUT.name }),
    label: t.string({ description: ABOUT.label }),
    threshold: t.float({ description: ABOUT.threshold }),
    options: t.field({ type: "JSON", description: ABOUT.options }),
  }),
});

builder.queryField("metrics", (t) =>
  t.field({
    type: [Metric],
    description: "Every installed metric, plugins included.",
    resolve: (_, __, { caller }) => caller.app.metrics.list(),
  }),
);
