import { attemptsOf } from "../../../domain/webhooks/deliver.ts";
import { listDeliveries, retryDelivery, testWebhook } from "../../../domain/webhooks/deliveries.ts";
import { runIdOf } from "../../../domain/webhooks/messages.ts";
import type { Attempt } from "../../../domain/webhooks/post.ts";
import { builder, enumType } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { Webhook, WebhookEvent } from "./webhooks.ts";

const WebhookDeliveryStatus = enumType("WebhookDeliveryStatus", "How a delivery stands.", {
  PENDING: "Another attempt will be made.",
  DELIVERED: "The receiver answered with a 2xx status.",
  FAILED: "It was given up on, or its webhook was disabled first.",
});

const WebhookAttempt = builder.objectRef<Attempt>("WebhookAttempt").implement({
  description: "One try at a delivery.",
  fields: (t) => ({
    at: t.field({ type: "DateTime", description: "When it was made.", resolve: ({ at }) => new Date(at) }),
    durationMs: t.exposeInt("durationMs", { description: "How long it took." }),
    statusCode: t.exposeInt("statusCode", { nullable: true, description: "The reply's status, if one came." }),
    error: t.exposeString("error", { nullable: true, description: "What went wrong. Null if it was accepted." }),
  }),
});

const WebhookDelivery = builder.prismaObject("WebhookDelivery", {
  description: "One event, as it is sent to one webhook.",
  authScopes: { scope: "webhook:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id, which every attempt sends as `webhook-id`." }),
    event: t.expose("event", { type: WebhookEvent, description: "What it tells of." }),
    status: t.expose("status", { type: WebhookDeliveryStatus, description: "How it stands." }),
    runId: t.id({
      nullable: true,
      description: "The run that it tells of, which may since have been deleted. For a canary, the new version's.",
      resolve: runIdOf,
    }),
    payload: t.field({ type: "JSON", description: "What is sent.", resolve: ({ body }) => JSON.parse(body) }),
    attempts: t.field({ type: [WebhookAttempt], description: "Its attempts, oldest first.", resolve: attemptsOf }),
    nextAttemptAt: t.expose("nextAttemptAt", {
      type: "DateTime",
      nullable: true,
      description: "When the next attempt is due. Null unless it is pending.",
    }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When the event happened." }),
  }),
});

const WebhookDeliveryConnection = connectionType(WebhookDelivery);

builder.objectField(Webhook, "deliveries", (t) =>
  t.field({
    type: WebhookDeliveryConnection,
    description: "Its last 1,000 deliveries and any that are pending, newest first.",
    args: {
      ...t.arg.connectionArgs(),
      status: t.arg({ type: WebhookDeliveryStatus, description: "Only those with this status." }),
    },
    resolve: (webhook, args, { caller }) => pageOf(args, (page) => listDeliveries(caller, webhook, args, page)),
  }),
);

builder.mutationFields((t) => ({
  testWebhook: t.field({
    type: WebhookDelivery,
    description: "Sends a webhook a test event, once, and waits for the reply.",
    args: { id: t.arg.id({ required: true, description: "The webhook's id." }) },
    resolve: (_, { id }, { caller }) => testWebhook(caller, id),
  }),
  retryWebhookDelivery: t.field({
    type: WebhookDelivery,
    description: "Makes one more attempt at a failed or pending delivery now, and waits for the reply.",
    args: { id: t.arg.id({ required: true, description: "The delivery's id." }) },
    resolve: (_, { id }, { caller }) => retryDelivery(caller, id),
  }),
}));
