import type { InputFieldBuilder } from "@pothos/core";
import { descriptionsOf } from "../../../domain/catalog/content/about.ts";
import { monitorInput } from "../../../domain/traces/monitors/input.ts";
import {
  createMonitor,
  deleteMonitor,
  fieldsOfMonitor,
  getMonitor,
  listMonitors,
  updateMonitor,
} from "../../../domain/traces/monitors/monitors.ts";
import type { Monitor as MonitorRow } from "../../../platform/db/client.ts";
import { builder, type ObjectType, type Types } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { editTokenField } from "../edit-token.ts";
import { MetricChoice, MetricChoiceInput } from "./metrics.ts";

const ABOUT = descriptionsOf(monitorInput);

export const Monitor: ObjectType<MonitorRow> = builder.prismaObject("Monitor", {
  description: "Scores a sample of a service's traces, and tells when their pass rate falls.",
  authScopes: { scope: "trace:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: ABOUT.name }),
    service: t.exposeString("service", { description: ABOUT.service }),
    metrics: t.field({
      type: [MetricChoice],
      description: ABOUT.metrics,
      resolve: (monitor) => fieldsOfMonitor(monitor).metrics,
    }),
    judgeModelId: t.exposeID("judgeModelId", { nullable: true, description: ABOUT.judgeModelId }),
    samplePercent: t.exposeFloat("samplePercent", { description: ABOUT.samplePercent }),
    dailyLimit: t.exposeInt("dailyLimit", { description: ABOUT.dailyLimit }),
    dailyBudget: t.exposeFloat("dailyBudget", { nullable: true, description: ABOUT.dailyBudget }),
    alertBelow: t.exposeFloat("alertBelow", { nullable: true, description: ABOUT.alertBelow }),
    enabled: t.exposeBoolean("enabled", { description: ABOUT.enabled }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was added." }),
  }),
});

const MonitorConnection = connectionType(Monitor);

const monitorFields = (required: boolean) => (t: InputFieldBuilder<Types, "InputObject">) => ({
  name: t.string({ required, description: ABOUT.name }),
  service: t.string({ required, description: ABOUT.service }),
  metrics: t.field({ type: [MetricChoiceInput], required, description: ABOUT.metrics }),
  judgeModelId: t.id({ description: ABOUT.judgeModelId }),
  samplePercent: t.float({ description: ABOUT.samplePercent }),
  dailyLimit: t.int({ description: ABOUT.dailyLimit }),
  dailyBudget: t.float({ description: ABOUT.dailyBudget }),
  alertBelow: t.float({ description: ABOUT.alertBelow }),
  enabled: t.boolean({ description: `${ABOUT.enabled} The default is true.` }),
});

const CreateMonitorInput = builder.inputType("CreateMonitorInput", {
  description: "A new monitor.",
  fields: monitorFields(true),
});

const UpdateMonitorInput = builder.inputType("UpdateMonitorInput", {
  description: "Changes to a monitor.",
  fields: (t) => ({ ...monitorFields(false)(t), ...editTokenField(t) }),
});

builder.queryFields((t) => ({
  monitor: t.field({
    type: Monitor,
    description: "One monitor.",
    args: { id: t.arg.id({ required: true, description: "The monitor's id." }) },
    resolve: (_, { id }, { caller }) => getMonitor(caller, id),
  }),
  monitors: t.field({
    type: MonitorConnection,
    description: "The workspace's monitors, oldest first.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listMonitors(caller, page)),
  }),
}));

builder.mutationFields((t) => {
  const id = () => t.arg.id({ required: true, description: "The monitor's id." });
  return {
    createMonitor: t.field({
      type: Monitor,
      description: "Adds a monitor, which scores the traces that arrive from now on.",
      args: { input: t.arg({ type: CreateMonitorInput, required: true, description: "The monitor." }) },
      resolve: (_, { input }, { caller }) => createMonitor(caller, input),
    }),
    updateMonitor: t.field({
      type: Monitor,
      description: "Changes a monitor. Its verdicts so far stay in its trend.",
      args: { id: id(), input: t.arg({ type: UpdateMonitorInput, required: true, description: "The changes." }) },
      resolve: (_, { id, input }, { caller }) => updateMonitor(caller, id, input),
    }),
    deleteMonitor: t.id({
      description: "Deletes a monitor with its verdicts, and returns its id.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => deleteMonitor(caller, id).then(() => id),
    }),
  };
});
