import { definitionOf } from "../../../domain/catalog/targets/definition.ts";
import { compareVersions, type Difference as DifferenceValue } from "../../../domain/catalog/targets/differences.ts";
import { getVersion, labelVersion, listVersions, listVersionsOn } from "../../../domain/catalog/targets/versions.ts";
import {
  listActivations,
  makeVersionLive,
  rollBackTarget,
  rollbackVersionOf,
} from "../../../domain/lifecycle/versions/activation.ts";
import type { Version as VersionRow } from "../../../platform/db/client.ts";
import { builder, enumType, type ObjectType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { Definition } from "./definitions.ts";
import { Model } from "./models.ts";
import { Target } from "./targets.ts";

export const Version: ObjectType<VersionRow> = builder.prismaObject("Version", {
  description: "What a target was at one time. Only its label can change.",
  authScopes: { scope: "target:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    target: t.relation("target", { description: "Its target." }),
    number: t.exposeInt("number", { description: "Counts the target's versions from 1." }),
    label: t.exposeString("label", { nullable: true, description: "A note for people." }),
    revision: t.exposeString("revision", { nullable: true, description: "What was deployed, such as a commit." }),
    definition: t.field({ type: Definition, description: "What it does.", resolve: definitionOf }),
    isLive: t.boolean({
      description: "Whether it is the target's live version.",
      select: { liveIn: { select: { id: true } } },
      resolve: ({ liveIn }) => liveIn !== null,
    }),
    authorId: t.exposeID("authorId", { description: "The id of the person or token that made it." }),
    author: t.exposeString("author", { description: "Their name at the time." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was made." }),
  }),
});

const ActivationCause = enumType("ActivationCause", "Why a version went live.", {
  EDIT: "It was saved, and no canary held it back.",
  CANARY: "It passed every canary on its target.",
  OVERRIDE: "Someone made it live by hand, or rolled back to it.",
  PROMOTION: "It was promoted from another project.",
});

const Activation = builder.prismaObject("Activation", {
  description: "The record of a version going live.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    version: t.relation("version", { description: "The version." }),
    cause: t.expose("cause", { type: ActivationCause, description: "Why it went live." }),
    reason: t.exposeString("reason", { nullable: true, description: "What its author gave as the reason." }),
    authorId: t.exposeID("authorId", { description: "The id of the person or token that caused it." }),
    author: t.exposeString("author", { description: "Their name at the time." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it happened." }),
  }),
});

const Difference = builder.objectRef<DifferenceValue>("Difference").implement({
  description: "One field in which two versions differ.",
  fields: (t) => ({
    path: t.exposeString("path", { description: "The field, such as `tools.0.description`." }),
    before: t.expose("before", { type: "JSON", nullable: true, description: "Its value in the first version." }),
    after: t.expose("after", { type: "JSON", nullable: true, description: "Its value in the second." }),
  }),
});

const VersionConnection = connectionType(Version);
const ActivationConnection = connectionType(Activation);

builder.objectFields(Target, (t) => ({
  versions: t.field({
    type: VersionConnection,
    description: "Its versions, newest first, drafts included.",
    args: t.arg.connectionArgs(),
    resolve: (target, args, { caller }) => pageOf(args, (page) => listVersions(caller, target, page)),
  }),
  rollbackVersion: t.field({
    type: Version,
    nullable: true,
    description: "The version that `rollBackTarget` would make live. Null if no earlier one was ever live.",
    resolve: (target, _, { caller }) => rollbackVersionOf(caller, target),
  }),
  activations: t.field({
    type: ActivationConnection,
    description: "Each time that a version of it went live, newest first.",
    args: t.arg.connectionArgs(),
    resolve: (target, args, { caller }) => pageOf(args, (page) => listActivations(caller, target, page)),
  }),
}));

builder.objectField(Model, "versions", (t) =>
  t.field({
    type: VersionConnection,
    description: "The versions of targets that run on it, newest first. Without it, none of them could run or go live.",
    args: t.arg.connectionArgs(),
    resolve: ({ id }, args, { caller }) => pageOf(args, (page) => listVersionsOn(caller, id, page)),
  }),
);

builder.queryFields((t) => ({
  version: t.field({
    type: Version,
    description: "One version of a target.",
    args: { id: t.arg.id({ required: true, description: "The version's id." }) },
    resolve: (_, { id }, { caller }) => getVersion(caller, id),
  }),
  compareVersions: t.field({
    type: [Difference],
    description: "The fields in which two versions differ.",
    args: {
      beforeId: t.arg.id({ required: true, description: "The first version's id." }),
      afterId: t.arg.id({ required: true, description: "The second version's id." }),
    },
    resolve: (_, { beforeId, afterId }, { caller }) => compareVersions(caller, beforeId, afterId),
  }),
}));

builder.mutationFields((t) => {
  const versionId = () => t.arg.id({ required: true, description: "The version's id." });
  const reason = () => t.arg.string({ description: "Why, for the record." });
  return {
    labelVersion: t.field({
      type: Version,
      description: "Sets or clears a version's label.",
      args: { id: versionId(), label: t.arg.string({ description: "The label. Null clears it." }) },
      resolve: (_, { id, label }, { caller }) => labelVersion(caller, id, label ?? null),
    }),
    makeVersionLive: t.field({
      type: Target,
      description: "Makes a version live, past any canary. It is recorded as an override.",
      args: { id: versionId(), reason: reason() },
      resolve: (_, args, { caller }) => makeVersionLive(caller, args.id, args),
    }),
    rollBackTarget: t.field({
      type: Target,
      description: "Goes back to whichever older version was live last. It is recorded as an override.",
      args: { id: t.arg.id({ required: true, description: "The target's id." }), reason: reason() },
      resolve: (_, args, { caller }) => rollBackTarget(caller, args.id, args),
    }),
  };
});
