import { resolveLive } from "../../../domain/catalog/targets/resolve.ts";
import { deleteTarget, getTarget, listTargets } from "../../../domain/catalog/targets/targets.ts";
import { followTarget } from "../../../domain/results/runs/follow.ts";
import { isolationOf, toolsOf } from "../../../engine/generation/inspect.ts";
import type { ResolvedTarget } from "../../../engine/generation/types.ts";
import type { ToolDefinition } from "../../../engine/providers/types.ts";
import type {
  Isolation as IsolationValue,
  Risk as RiskValue,
  Target as TargetRow,
} from "../../../platform/db/client.ts";
import { byId, inBatches } from "../batch.ts";
import { builder, type Context, type EnumType, enumType, type ObjectType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";

export const TargetKind: EnumType<TargetRow["kind"]> = enumType("TargetKind", "The three things that can be tested.", {
  AGENT: "Instructions and tools on a model, or the user's own code behind a URL.",
  TEAM: "Agents and teams under a leader.",
  WORKFLOW: "Steps in order, each fed the one before.",
});

export const Risk: EnumType<RiskValue> = enumType("Risk", "How much harm a target could do.", {
  UNCLASSIFIED: "Not yet assessed. Promotion needs current, passing tests.",
  LOW: "Can be promoted untested.",
  MEDIUM: "Can be promoted untested.",
  HIGH: "Promotion needs current, passing tests.",
  CRITICAL: "Promotion needs current, passing tests.",
});

export const Isolation: EnumType<IsolationValue> = enumType("Isolation", "Who keeps a test from running tools.", {
  ENFORCED: "Proofrun runs the whole loop, and has no means to execute a tool.",
  GUARDED: "Some part is an agent in code, whose model calls pass a guard that withholds calls of tools not allowed.",
  COOPERATIVE: "Some part is behind a URL or unguarded, and is trusted to hold its own tools back.",
});

export const Tool: ObjectType<ToolDefinition> = builder.objectRef<ToolDefinition>("Tool").implement({
  description: "A tool that an agent may try to call. Calls are recorded, and never executed.",
  fields: (t) => ({
    name: t.exposeString("name", { description: "Its name." }),
    description: t.exposeString("description", { nullable: true, description: "What the model is told about it." }),
    parameters: t.expose("parameters", {
      type: "JSON",
      nullable: true,
      description: "A JSON Schema of its arguments.",
    }),
  }),
});

const resolved = inBatches(async ({ db, workspaceId }, ids: readonly string[]) => {
  const targets = await resolveLive(db, workspaceId, ids);
  return ids.map((id) => targets.get(id) as ResolvedTarget);
});

export const Target: ObjectType<TargetRow> = builder.prismaObject("Target", {
  description: "What is tested: an agent, a team or a workflow.",
  authScopes: { scope: "target:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    kind: t.expose("kind", { type: TargetKind, description: "Whether it is an agent, a team or a workflow." }),
    name: t.exposeString("name", { description: "Its name. Renaming it makes no result stale." }),
    description: t.exposeString("description", { nullable: true, description: "A note for people." }),
    risk: t.expose("risk", { type: Risk, description: "Decides what promoting it takes." }),
    projectId: t.exposeID("projectId", { description: "The id of its project." }),
    project: t.relation("project", { description: "Its project." }),
    liveVersion: t.relation("liveVersion", {
      nullable: false,
      onNull: "error",
      description: "The version that runs unless another is asked for.",
    }),
    tools: t.field({
      type: [Tool],
      description: "The tools of its live version, and of its members and steps at any depth.",
      resolve: ({ id }, _, context) => resolved(context, id).then(toolsOf),
    }),
    isolation: t.field({
      type: Isolation,
      description:
        "What a run of it would have. Proofrun cannot see a deploy behind a URL, so a COOPERATIVE target needs a new `revision` on each.",
      resolve: ({ id }, _, context) => resolved(context, id).then(isolationOf),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was made." }),
    updatedAt: t.expose("updatedAt", { type: "DateTime", description: "When it last changed." }),
  }),
});

export const loadTarget: (context: Context, id: string | null) => Promise<TargetRow | null> | null = byId(
  ({ db }, where) => db.target.findMany({ where }),
);

const TargetConnection = connectionType(Target);

builder.queryFields((t) => ({
  target: t.field({
    type: Target,
    description: "One agent, team or workflow.",
    args: { id: t.arg.id({ required: true, description: "The target's id." }) },
    resolve: (_, { id }, { caller }) => getTarget(caller, id),
  }),
  targets: t.field({
    type: TargetConnection,
    description: "The workspace's agents, teams and workflows, oldest first.",
    args: {
      ...t.arg.connectionArgs(),
      kind: t.arg({ type: TargetKind, description: "Only those of this kind." }),
      projectId: t.arg.id({ description: "Only those in this project." }),
    },
    resolve: (_, args, { caller }) => pageOf(args, (page) => listTargets(caller, args, page)),
  }),
}));

builder.mutationField("deleteTarget", (t) =>
  t.id({
    description:
      "Deletes a target with its versions, cases and runs, and returns its id. Refused while a team, workflow, suite or unfinished run uses it.",
    args: { id: t.arg.id({ required: true, description: "The target's id." }) },
    resolve: (_, { id }, { caller }) => deleteTarget(caller, id).then(() => id),
  }),
);

builder.subscriptionField("targetUpdated", (t) =>
  t.field({
    type: Target,
    description: "A target, whenever it, its cases or any of its runs change.",
    args: { id: t.arg.id({ required: true, description: "The target's id." }) },
    subscribe: (_, { id }, { caller }) => followTarget(caller, id),
    resolve: (target) => target,
  }),
);
