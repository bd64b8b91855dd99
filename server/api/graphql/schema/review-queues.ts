import { shownOf } from "../../../domain/queues/exhibits.ts";
import { nextItem } from "../../../domain/queues/items.ts";
import {
  agreementIn,
  ownProgress,
  type ReviewerProgress as Progress,
  progressOf,
  sizeOf,
} from "../../../domain/queues/progress.ts";
import {
  createReviewQueue,
  deleteReviewQueue,
  getReviewQueue,
  listReviewQueues,
} from "../../../domain/queues/queues.ts";
import { builder } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { QueueItem } from "./queue-items.ts";
import { JudgeAgreement } from "./reviews.ts";

const ReviewerProgress = builder.objectRef<Progress>("ReviewerProgress").implement({
  description: "How far one person or token has got in a queue.",
  fields: (t) => ({
    authorId: t.exposeID("authorId", { description: "Their id." }),
    author: t.exposeString("author", { description: "Their name." }),
    reviewed: t.exposeInt("reviewed", { description: "How many of the items they have labelled." }),
  }),
});

const ReviewQueue = builder.prismaObject("ReviewQueue", {
  description: "A random sample of results or traces, which people label without seeing Proofrun's verdict.",
  authScopes: { scope: "review:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: "Its name." }),
    instructions: t.exposeString("instructions", { nullable: true, description: "What reviewers should look for." }),
    size: t.int({ description: "How many items it has.", resolve: (queue, _, { caller }) => sizeOf(caller, queue) }),
    reviewedByMe: t.int({
      description: "How many of them the caller has labelled.",
      resolve: (queue, _, { caller }) => ownProgress(caller, queue),
    }),
    progress: t.field({
      type: [ReviewerProgress],
      description: "Everyone who has labelled an item, and the reviewers who have not started.",
      resolve: (queue, _, { caller }) => progressOf(caller, queue),
    }),
    agreement: t.field({
      type: JudgeAgreement,
      nullable: true,
      description:
        "How far the blind labels, as first given, agree with Proofrun, over all judges. Null until one can be compared.",
      resolve: (queue, _, { caller }) => agreementIn(caller, queue),
    }),
    next: t.field({
      type: QueueItem,
      nullable: true,
      description: "An item that the caller has not labelled. Null when there is none. It needs `review:write`.",
      args: {
        after: t.arg.id({ description: "Look past this item first, to skip it." }),
        from: t.arg.id({ description: "Look at this item first." }),
      },
      async resolve(queue, place, { caller }) {
        const item = await nextItem(caller, queue, place);
        return item && { id: item.id, ...(await shownOf(caller, item)) };
      },
    }),
    author: t.exposeString("author", { description: "The name of the person or token that made it." }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When the sample was taken." }),
  }),
});

const ReviewQueueConnection = connectionType(ReviewQueue);

const CreateReviewQueueInput = builder.inputType("CreateReviewQueueInput", {
  description: "A new queue, from one of a run, a service and a monitor. Every reviewer can read what it draws.",
  fields: (t) => ({
    name: t.string({ required: true, description: "Its name." }),
    instructions: t.string({ description: "What reviewers should look for." }),
    size: t.int({ description: "How many to draw, at most: 50 unless given, and up to 1,000." }),
    runId: t.id({ description: "Draw from this finished run's answers, one trial of each case." }),
    service: t.string({ description: "Draw from this service's traces." }),
    monitorId: t.id({ description: "Draw from the traces that this monitor passed or failed." }),
  }),
});

builder.queryFields((t) => ({
  reviewQueues: t.field({
    type: ReviewQueueConnection,
    description: "The workspace's review queues, newest first.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listReviewQueues(caller, page)),
  }),
  reviewQueue: t.field({
    type: ReviewQueue,
    description: "One review queue.",
    args: { id: t.arg.id({ required: true, description: "The queue's id." }) },
    resolve: (_, { id }, { caller }) => getReviewQueue(caller, id),
  }),
}));

builder.mutationFields((t) => ({
  createReviewQueue: t.field({
    type: ReviewQueue,
    description: "Draws a sample for people to label.",
    args: { input: t.arg({ type: CreateReviewQueueInput, required: true, description: "The queue." }) },
    resolve: (_, { input }, { caller }) => createReviewQueue(caller, input),
  }),
  deleteReviewQueue: t.id({
    description: "Deletes a queue, and returns its id. The reviews that were given in it stay.",
    args: { id: t.arg.id({ required: true, description: "The queue's id." }) },
    resolve: (_, { id }, { caller }) => deleteReviewQueue(caller, id).then(() => id),
  }),
}));
