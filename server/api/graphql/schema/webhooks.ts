import type { InputFieldBuilder } from "@pothos/core";
import {
  createWebhook,
  deleteWebhook,
  getWebhook,
  listWebhooks,
  rotateWebhookSecret,
  updateWebhook,
  type WebhookWithSecret as WebhookWithSecretValue,
} from "../../../domain/webhooks/webhooks.ts";
import type { WebhookEvent as WebhookEventValue, Webhook as WebhookRow } from "../../../platform/db/client.ts";
import { builder, type EnumType, enumType, type ObjectType, type Types } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { RunTrigger } from "./runs.ts";

export const WebhookEvent: EnumType<WebhookEventValue> = enumType("WebhookEvent", "What a webhook is told of.", {
  RUN_FINISHED: "`run.finished`: a run ended, in any way.",
  RUN_FAILED: "`run.failed`: a run ended as FAILED or ERRORED.",
  CANARY_DECIDED: "`canary.decided`: a canary passed, regressed or was inconclusive.",
  MONITOR_FELL: "`monitor.fell`: a monitor's pass rate fell.",
  BUDGET_WARNING: "`budget.warning`: a model has spent 80% of its monthly budget.",
  BUDGET_EXCEEDED: "`budget.exceeded`: a model has spent its monthly budget, and takes no more calls.",
  TEST: "`webhook.test`: sent by `testWebhook` alone, and cannot be chosen.",
});

const ABOUT = {
  name: "What to call it here.",
  events: "What it is told of. The default is RUN_FAILED and CANARY_DECIDED.",
  suiteIds: "Only these suites' runs and canaries. Empty means all, and runs outside suites too.",
  triggers: "Only runs that were started in one of these ways. Empty means all.",
  enabled: "Whether anything is sent to it.",
};

export const Webhook: ObjectType<WebhookRow> = builder.prismaObject("Webhook", {
  description: "A URL that is sent signed events, such as a Slack incoming webhook.",
  authScopes: { scope: "webhook:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: ABOUT.name }),
    origin: t.exposeString("origin", { description: "Its URL's scheme, host and port. The rest cannot be read." }),
    events: t.expose("events", { type: [WebhookEvent], description: ABOUT.events }),
    suiteIds: t.exposeIDList("suiteIds", { description: ABOUT.suiteIds }),
    triggers: t.expose("triggers", { type: [RunTrigger], description: ABOUT.triggers }),
    enabled: t.exposeBoolean("enabled", { description: ABOUT.enabled }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was added." }),
    updatedAt: t.expose("updatedAt", { type: "DateTime", description: "When it last changed." }),
  }),
});

const WebhookWithSecret = builder.objectRef<WebhookWithSecretValue>("WebhookWithSecret").implement({
  description: "A webhook and its new signing secret.",
  fields: (t) => ({
    webhook: t.expose("webhook", { type: Webhook, description: "The webhook." }),
    secret: t.exposeString("secret", { description: "A Standard Webhooks secret. It is shown only this once." }),
  }),
});

const WebhookConnection = connectionType(Webhook);

const webhookFields = (required: boolean) => (t: InputFieldBuilder<Types, "InputObject">) => ({
  name: t.string({ required, description: ABOUT.name }),
  url: t.string({ required, description: "Where to post events. Stored encrypted." }),
  events: t.field({ type: [WebhookEvent], description: ABOUT.events }),
  suiteIds: t.idList({ description: ABOUT.suiteIds }),
  triggers: t.field({ type: [RunTrigger], description: ABOUT.triggers }),
  enabled: t.boolean({ description: `${ABOUT.enabled} The default is true.` }),
});

const CreateWebhookInput = builder.inputType("CreateWebhookInput", {
  description: "A new webhook.",
  fields: webhookFields(true),
});

const UpdateWebhookInput = builder.inputType("UpdateWebhookInput", {
  description: "Changes to a webhook.",
  fields: webhookFields(false),
});

builder.queryFields((t) => ({
  webhook: t.field({
    type: Webhook,
    description: "One webhook.",
    args: { id: t.arg.id({ required: true, description: "The webhook's id." }) },
    resolve: (_, { id }, { caller }) => getWebhook(caller, id),
  }),
  webhooks: t.field({
    type: WebhookConnection,
    description: "The workspace's webhooks, oldest first.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listWebhooks(caller, page)),
  }),
}));

builder.mutationFields((t) => {
  const id = () => t.arg.id({ required: true, description: "The webhook's id." });
  return {
    createWebhook: t.field({
      type: WebhookWithSecret,
      description: "Adds a webhook, and makes its signing secret.",
      args: { input: t.arg({ type: CreateWebhookInput, required: true, description: "The webhook." }) },
      resolve: (_, { input }, { caller }) => createWebhook(caller, input),
    }),
    updateWebhook: t.field({
      type: Webhook,
      description: "Changes a webhook. Pending deliveries go to its new URL.",
      args: { id: id(), input: t.arg({ type: UpdateWebhookInput, required: true, description: "The changes." }) },
      resolve: (_, { id, input }, { caller }) => updateWebhook(caller, id, input),
    }),
    rotateWebhookSecret: t.field({
      type: WebhookWithSecret,
      description: "Gives a webhook a new signing secret, which takes effect at once.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => rotateWebhookSecret(caller, id),
    }),
    deleteWebhook: t.id({
      description: "Deletes a webhook with its deliveries, and returns its id.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => deleteWebhook(caller, id).then(() => id),
    }),
  };
});
