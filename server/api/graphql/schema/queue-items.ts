import { type RevealedReview as Revealed, reviewQueueItem } from "../../../domain/queues/items.ts";
import type { Sample } from "../../../engine/judging/plugin.ts";
import { builder, type ObjectType } from "../builder.ts";
import { TranscriptEntry } from "./answers.ts";

type Shown = Sample & { id: string };

export const QueueItem: ObjectType<Shown> = builder.objectRef<Shown>("QueueItem").implement({
  description: "A result or a trace to label. Nothing here tells of Proofrun's verdict, or of anyone else's.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    transcript: t.expose("transcript", {
      type: [TranscriptEntry],
      description: "Each turn's question, tool calls and answer. Earlier messages have turn 0.",
    }),
    userGoal: t.exposeString("userGoal", { nullable: true, description: "What a simulated user wanted." }),
    expectedOutput: t.exposeString("expectedOutput", { nullable: true, description: "What a good answer contains." }),
    rubric: t.exposeString("rubric", { nullable: true, description: "What the case says to grade the answer by." }),
    context: t.exposeStringList("context", { description: "The case's reference facts." }),
    retrievedContext: t.exposeStringList("retrievedContext", { nullable: true, description: "What was retrieved." }),
  }),
});

const RevealedReview = builder.objectRef<Revealed>("RevealedReview").implement({
  description: "A label that has just been given, with Proofrun's verdict on the same item.",
  fields: (t) => ({
    id: t.exposeID("id", { description: "The review's id, for `undoReview`." }),
    passed: t.exposeBoolean("passed", { description: "The person's verdict." }),
    judgePassed: t.exposeBoolean("judgePassed", { nullable: true, description: "Proofrun's. Null if it gave none." }),
    reasons: t.exposeStringList("reasons", { description: "Why, for each metric." }),
  }),
});

const ReviewQueueItemInput = builder.inputType("ReviewQueueItemInput", {
  description: "A person's verdict on an item of a queue.",
  fields: (t) => ({
    itemId: t.id({ required: true, description: "The item's id." }),
    passed: t.boolean({ required: true, description: "Whether the answer is good." }),
    comment: t.string({ description: "Why." }),
  }),
});

builder.mutationField("reviewQueueItem", (t) =>
  t.field({
    type: RevealedReview,
    description: "Labels an item of a queue, and only then tells Proofrun's verdict.",
    args: { input: t.arg({ type: ReviewQueueItemInput, required: true, description: "The label." }) },
    resolve: (_, { input }, { caller }) => reviewQueueItem(caller, input),
  }),
);
