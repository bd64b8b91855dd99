import {
  type JudgeAgreement as JudgeAgreementValue,
  judgeAgreement,
} from "../../../domain/results/reviews/agreement.ts";
import { agrees, createReview, reviewsOf, undoReview } from "../../../domain/results/reviews/reviews.ts";
import { listReviews } from "../../../domain/results/reviews/search.ts";
import type { Review as ReviewRow } from "../../../platform/db/client.ts";
import { builder, type ObjectType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { pagesInBatches } from "../paged-batch.ts";
import { CaseRun } from "./case-runs.ts";
import { Estimate } from "./summaries.ts";

const Review: ObjectType<ReviewRow> = builder.prismaObject("Review", {
  description: "A person's verdict on a case run or on one of its scores. It never changes, and it changes no gate.",
  authScopes: { scope: "review:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    caseRun: t.relation("caseRun", { onNull: "error", description: "What was reviewed." }),
    metric: t.exposeString("metric", {
      nullable: true,
      description: "The reviewed score's metric. Null for the whole case run.",
    }),
    label: t.exposeString("label", { nullable: true, description: "The label that the metric was chosen with." }),
    step: t.exposeString("step", { nullable: true, description: "The workflow's test step that the score is of." }),
    turn: t.exposeInt("turn", { nullable: true, description: "The turn of a conversation that the score is of." }),
    passed: t.exposeBoolean("passed", { description: "The person's verdict." }),
    judgePassed: t.exposeBoolean("judgePassed", {
      nullable: true,
      description: "Proofrun's verdict. Null if it gave none.",
    }),
    judgeModel: t.exposeString("judgeModel", { nullable: true, description: "The judge, if one was asked." }),
    agrees: t.boolean({
      nullable: true,
      description: "False if it overrules Proofrun's verdict. Null if there was none.",
      resolve: agrees,
    }),
    comment: t.exposeString("comment", { nullable: true, description: "The person's reason." }),
    isCurrent: t.exposeBoolean("isCurrent", {
      description: "False once its author has reviewed the same thing again, or has undone it.",
    }),
    isBlind: t.exposeBoolean("isBlind", {
      description:
        "Whether it is its author's first verdict on the answer, given in a queue before Proofrun's was told.",
    }),
    authorId: t.exposeID("authorId", { description: "The id of the person or token that made it." }),
    author: t.exposeString("author", { description: "Their name at the time." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was made." }),
  }),
});

const ReviewConnection = connectionType(Review);

export const JudgeAgreement: ObjectType<JudgeAgreementValue> = builder
  .objectRef<JudgeAgreementValue>("JudgeAgreement")
  .implement({
    description: "How far people agree with one metric and label under one judge.",
    fields: (t) => ({
      metric: t.exposeString("metric", { nullable: true, description: "Null for reviews of whole case runs." }),
      label: t.exposeString("label", { nullable: true, description: "The label that the metric was chosen with." }),
      judgeModel: t.exposeString("judgeModel", { nullable: true, description: "Null where no judge was asked." }),
      reviewCount: t.exposeInt("reviewCount", {
        description: "How many reviews count: each author's newest of each verdict that Proofrun gave.",
      }),
      agreement: t.expose("agreement", { type: Estimate, description: "How many of them agree, in percent." }),
      kappa: t.exposeFloat("kappa", {
        nullable: true,
        description: "Cohen's kappa: 1 is full agreement and 0 is chance. Null when all verdicts are one and the same.",
      }),
      falsePasses: t.exposeInt("falsePasses", { description: "How often Proofrun passed what a person failed." }),
      falseFailures: t.exposeInt("falseFailures", { description: "How often Proofrun failed what a person passed." }),
    }),
  });

const CreateReviewInput = builder.inputType("CreateReviewInput", {
  description: "A person's verdict.",
  fields: (t) => ({
    caseRunId: t.id({ required: true, description: "The id of a finished case run." }),
    metric: t.string({ description: "Review this metric's score. Without it, the whole case run." }),
    label: t.string({ description: "With `metric`, the label that it was chosen with." }),
    step: t.string({ description: "With `metric`, the workflow's test step that the score is of." }),
    turn: t.int({ description: "With `metric`, the turn of a conversation that the score is of." }),
    passed: t.boolean({ required: true, description: "Whether it should pass." }),
    comment: t.string({ description: "Why." }),
  }),
});

const reviewPage = pagesInBatches(reviewsOf);

builder.objectField(CaseRun, "reviews", (t) =>
  t.field({
    type: ReviewConnection,
    description: "The reviews of it and of its scores, newest first.",
    args: t.arg.connectionArgs(),
    resolve: ({ id }, args, context) => pageOf(args, (page) => reviewPage(context, { id, page })),
  }),
);

builder.queryFields((t) => {
  const selection = () => ({
    runId: t.arg.id({ description: "Only the reviews in this run." }),
    suiteId: t.arg.id({ description: "Only the reviews in this suite's runs." }),
    targetId: t.arg.id({ description: "Only the reviews in this target's runs." }),
  });
  return {
    reviews: t.field({
      type: ReviewConnection,
      description: "The reviews of case runs, newest first. Someone with the reviewer role sees only their own.",
      args: {
        ...t.arg.connectionArgs(),
        ...selection(),
        metric: t.arg.string({ description: "Only those of this metric's scores." }),
        agrees: t.arg.boolean({ description: "Only those that agree with Proofrun's verdict, or that overrule it." }),
        current: t.arg.boolean({ description: "Only those that still stand, or only those since replaced." }),
      },
      resolve: (_, args, { caller }) => pageOf(args, (page) => listReviews(caller, args, page)),
    }),
    judgeAgreement: t.field({
      type: [JudgeAgreement],
      description: "How far to trust each metric and judge, going by the reviews.",
      args: selection(),
      resolve: (_, args, { caller }) => judgeAgreement(caller, args),
    }),
  };
});

builder.mutationField("createReview", (t) =>
  t.field({
    type: Review,
    description: "Agrees with or overrules a case run or a score. To change your mind, add another.",
    args: { input: t.arg({ type: CreateReviewInput, required: true, description: "The review." }) },
    resolve: (_, { input }, { caller }) => createReview(caller, input),
  }),
);

builder.mutationField("undoReview", (t) =>
  t.id({
    description:
      "Takes back a review of your own, and returns its id. If it replaced an earlier one, that counts again. A blind review is kept, and any other deleted.",
    args: { id: t.arg.id({ required: true, description: "The review's id." }) },
    resolve: (_, { id }, { caller }) => undoReview(caller, id).then(() => id),
  }),
);
