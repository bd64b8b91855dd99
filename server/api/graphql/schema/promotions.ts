import {
  type CopyOutcome,
  type PromotedTarget as PromotedValue,
  recordOf,
} from "../../../domain/gates/promotions/record.ts";
import { getPromotion, listPromotions, promoteTarget } from "../../../domain/lifecycle/promotions/promotions.ts";
import { builder, enumType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { ABOUT_GATED, PromotionEvidence } from "./promotion-preview.ts";
import { loadTarget, Risk, Target, TargetKind } from "./targets.ts";

const PromotionOutcome = enumType<CopyOutcome>("PromotionOutcome", "What a promotion did to one copy's versions.", {
  CREATED: "The copy is new.",
  UPDATED: "A new version went live.",
  UNCHANGED: "The copy's live version was the same already.",
  HELD: "A new version was added, and had to wait for the copy's canaries.",
});

const PromotedTarget = builder.objectRef<PromotedValue>("PromotedTarget").implement({
  description: "One of the targets that a promotion copied, as it was then.",
  fields: (t) => ({
    targetId: t.exposeID("id", { description: "The original's id." }),
    name: t.exposeString("name", { description: "Its name." }),
    kind: t.expose("kind", { type: TargetKind, description: "Whether it is an agent, a team or a workflow." }),
    risk: t.expose("risk", { type: Risk, description: "Its risk." }),
    gated: t.exposeBoolean("gated", { description: ABOUT_GATED }),
    versionNumber: t.exposeInt("versionNumber", { description: "The original's version that was copied." }),
    revision: t.exposeString("revision", { nullable: true, description: "The copied version's revision." }),
    evidence: t.expose("evidence", { type: PromotionEvidence, description: "What vouched for it." }),
    copyId: t.exposeID("copyId", { description: "The copy's id." }),
    copyVersionNumber: t.exposeInt("copyVersionNumber", { description: "The copied version's number in the copy." }),
    outcome: t.expose("outcome", { type: PromotionOutcome, description: "What became of that version." }),
  }),
});

const Promotion = builder.prismaObject("Promotion", {
  description: "The record of a target being copied into another project. It outlives all that it names.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    targetId: t.id({ description: "The promoted target's id.", resolve: (row) => recordOf(row).target.id }),
    targetName: t.string({
      description: "The target's name at the time.",
      resolve: (row) => recordOf(row).target.name,
    }),
    copy: t.field({
      type: Target,
      nullable: true,
      description: "Its copy, unless that has been deleted.",
      resolve: (row, _, context) => loadTarget(context, recordOf(row).copyId),
    }),
    fromProjectId: t.id({ description: "The project that it came from.", resolve: (row) => recordOf(row).from.id }),
    fromProjectName: t.string({
      description: "The source project's name at the time.",
      resolve: (row) => recordOf(row).from.name,
    }),
    toProjectId: t.id({ description: "The project that it went to.", resolve: (row) => recordOf(row).to.id }),
    toProjectName: t.string({
      description: "The destination project's name at the time.",
      resolve: (row) => recordOf(row).to.name,
    }),
    targets: t.field({
      type: [PromotedTarget],
      description: "The targets that it depended on, the innermost first, and then the target itself.",
      resolve: (row) => recordOf(row).targets,
    }),
    reason: t.string({
      nullable: true,
      description: "What its author gave as the reason.",
      resolve: (row) => recordOf(row).reason,
    }),
    authorId: t.exposeID("authorId", { description: "The id of the person or token that made it." }),
    author: t.exposeString("author", { description: "Their name at the time." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it happened." }),
  }),
});

const PromotionConnection = connectionType(Promotion);

builder.queryFields((t) => ({
  promotion: t.field({
    type: Promotion,
    description: "One promotion.",
    args: { id: t.arg.id({ required: true, description: "The promotion's id." }) },
    resolve: (_, { id }, { caller }) => getPromotion(caller, id),
  }),
  promotions: t.field({
    type: PromotionConnection,
    description: "The workspace's promotions, newest first.",
    args: {
      ...t.arg.connectionArgs(),
      targetId: t.arg.id({ description: "Only those in which this target was an original or a copy." }),
    },
    resolve: (_, args, { caller }) => pageOf(args, (page) => listPromotions(caller, args.targetId ?? null, page)),
  }),
}));

const PromoteTargetInput = builder.inputType("PromoteTargetInput", {
  description: "What to promote, and where to.",
  fields: (t) => ({
    targetId: t.id({ required: true, description: "The target to promote." }),
    projectId: t.id({ required: true, description: "The project to copy it into." }),
    reason: t.string({ description: "Why, for the record." }),
  }),
});

builder.mutationField("promoteTarget", (t) =>
  t.field({
    type: Promotion,
    description:
      "Copies a target's live version, the targets that it depends on and their cases into another project. It is a CONFLICT while `promotionPreview` lists any blocker.",
    args: { input: t.arg({ type: PromoteTargetInput, required: true, description: "The promotion." }) },
    resolve: (_, { input }, { caller }) => promoteTarget(caller, input),
  }),
);
