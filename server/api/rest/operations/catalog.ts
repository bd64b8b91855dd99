import { z } from "zod";
import { listTargets } from "../../../domain/catalog/targets/targets.ts";
import { listModels } from "../../../domain/models/models.ts";
import type { MetricInfo } from "../../../engine/judging/types.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import { id, jsonObject } from "../../../platform/core/input.ts";
import { APIS } from "../../../platform/core/model-apis.ts";
import { component, uuid } from "../conventions/components.ts";
import { snakeCase, upperCase } from "../conventions/field-names.ts";
import { operation, type Performable, type Subject } from "../conventions/operation.ts";
import { listed, pageEnd, pageQuery } from "../conventions/paging.ts";
import { presentTarget, target } from "../resources/target.ts";

const METRIC: Subject<MetricInfo> = {
  parameter: "metric",
  description: "The metric's name, from `list_test_metrics`.",
  async find({ app }, name) {
    const info = app.metrics.get(name);
    if (info) return info;
    const names = app.metrics.list().map((metric) => metric.name);
    throw new Refusal("NOT_FOUND", `No such metric. The installed ones are: ${names.join(", ")}.`);
  },
};

const metric = component(
  "Metric",
  z.object({
    name: z.string().describe("The name to choose it by."),
    version: z.string().describe("Changes when the metric would score differently."),
    description: z.string().describe("What it checks."),
    default_threshold: z.number().describe("The score that passes, unless one is set."),
    built_in: z.boolean().describe("False for a plugin."),
    requires: z.array(z.string()).describe("What it cannot score without, such as judge, context or expected_output."),
    options_schema: jsonObject.nullable().describe("A JSON Schema of its options. Null when it takes none."),
  }),
);

const model = component(
  "Model",
  z.object({
    id: uuid.describe("Its id, for a `model_id`."),
    name: z.string().describe("What it is called here."),
    model: z.string().describe("What its server calls it."),
    api: z.enum(APIS).nullable().describe("Its wire format. Null is chat, or responses when its server asks for that."),
  }),
);

/** What there is to test, and to test it with. */
export const CATALOG_OPERATIONS: Performable[] = [
  operation({
    name: "list_targets",
    method: "GET",
    path: "/tests/targets",
    status: 200,
    summary: "List the agents, teams and workflows",
    description: "Start here: a target's id is the `agent_id`, `team_id` or `workflow_id` that its `kind` calls for.",
    scopes: ["target:read"],
    effect: "reads",
    query: {
      kind: target.shape.kind.optional().describe("Only those of this kind."),
      project_id: id.optional().describe("Only those in this project."),
      ...pageQuery,
    },
    output: z.object({ targets: z.array(target), ...pageEnd }),
    bare: "targets",
    async handle({ caller, defaultLimit, input: { kind, project_id: projectId, limit = defaultLimit, after } }) {
      const { items, ...end } = await listed(
        { limit, after },
        (page) => listTargets(caller, { kind: kind && upperCase(kind), projectId }, page),
        (rows) => rows.map(presentTarget),
      );
      return { targets: items, ...end };
    },
  }),
  operation({
    name: "list_models",
    method: "GET",
    path: "/tests/models",
    status: 200,
    summary: "List the models that can judge",
    description:
      "A case needs one as its `model_id` when a metric needs a judge and the target has no model of its own.",
    scopes: ["model:read"],
    effect: "reads",
    query: pageQuery,
    output: z.object({ models: z.array(model), ...pageEnd }),
    bare: "models",
    async handle({ caller, defaultLimit, input: { limit = defaultLimit, after } }) {
      const { items, ...end } = await listed(
        { limit, after },
        (page) => listModels(caller, page),
        (rows) => rows.map(({ id, name, model, api }) => ({ id, name, model, api })),
      );
      return { models: items, ...end };
    },
  }),
  operation({
    name: "list_test_metrics",
    method: "GET",
    path: "/tests/metrics",
    status: 200,
    summary: "List the metrics",
    description: "The names that a case's `metrics` can hold, plugins included. Each scores an answer from 0 to 1.",
    scopes: [],
    effect: "reads",
    output: z.object({
      metrics: z.array(z.string()),
      descriptions: z.record(z.string(), z.string()).describe("What each one checks."),
    }),
    bare: "metrics",
    async handle({ caller }) {
      const installed = caller.app.metrics.list();
      const descriptions = Object.fromEntries(installed.map(({ name, description }) => [name, description]));
      return { metrics: installed.map(({ name }) => name), descriptions };
    },
  }),
  operation({
    name: "get_test_metric",
    method: "GET",
    path: "/tests/metrics/{metric}",
    status: 200,
    summary: "Read about a metric",
    description: "What it checks, what it needs, its default threshold, and a JSON Schema of its `metric_options`.",
    scopes: [],
    effect: "reads",
    subject: METRIC,
    output: metric,
    handle: async ({ subject }) => ({
      name: subject.name,
      version: subject.version,
      description: subject.description,
      default_threshold: subject.defaultThreshold,
      built_in: subject.builtIn,
      requires: subject.requires.map(snakeCase),
      options_schema: subject.optionsSchema,
    }),
  }),
];
