import type { InputFieldBuilder } from "@pothos/core";
import { ABOUT_LIMITS } from "../../../domain/models/limits.ts";
import { createModel, deleteModel, getModel, listModels, updateModel } from "../../../domain/models/models.ts";
import { type ModelTest as ModelTestValue, testModel } from "../../../domain/models/probe.ts";
import type { Model as ModelRow } from "../../../platform/db/client.ts";
import { byId } from "../batch.ts";
import { builder, type Context, type ObjectType, type Types } from "../builder.ts";
import { connectionType, pageOf } from "../connection.ts";
import { editTokenField } from "../edit-token.ts";
import { Fault } from "./shared.ts";

const ABOUT = {
  name: "What to call it here.",
  baseUrl: "The server's address, up to and including any `/v1`.",
  api: "The wire format. Unset, it is `chat`, and calls go to `responses` when the server asks for that.",
  model: "The model's name on that server.",
  query: "Query parameters for every call, such as Azure's `api-version`, as an object.",
  parameters: "Body fields for every call, such as `temperature`, as an object.",
  inputPrice: "The price of a million input tokens.",
  outputPrice: "The price of a million output tokens.",
  cachedInputPrice: "The price of a million input tokens read from the provider's cache. Unset, it is `inputPrice`.",
  concurrency: "The most calls that each worker process makes to it at once.",
};

const ModelApi = builder.enumType("ModelApi", {
  description: "A wire format that models speak.",
  values: {
    chat: { description: "OpenAI's Chat Completions, which most other servers speak too." },
    responses: { description: "OpenAI's Responses." },
    anthropic: { description: "Anthropic's Messages." },
  },
});

export const Model: ObjectType<ModelRow> = builder.prismaObject("Model", {
  description: "A connection to a model's server, to run agents on or to judge with.",
  authScopes: { scope: "model:read" },
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its id." }),
    name: t.exposeString("name", { description: ABOUT.name }),
    baseUrl: t.exposeString("baseUrl", { description: ABOUT.baseUrl }),
    api: t.expose("api", { type: ModelApi, nullable: true, description: ABOUT.api }),
    model: t.exposeString("model", { description: ABOUT.model }),
    hasApiKey: t.exposeBoolean("hasApiKey", { description: "Whether a key is stored. The key cannot be read." }),
    headerNames: t.exposeStringList("headerNames", { description: "Its extra headers. Their values cannot be read." }),
    entraClientId: t.exposeString("entraClientId", {
      nullable: true,
      description: "The client that it signs in to Entra ID as, if it does. The secret cannot be read.",
    }),
    query: t.expose("query", { type: "JSON", description: ABOUT.query }),
    parameters: t.expose("parameters", { type: "JSON", description: ABOUT.parameters }),
    inputPrice: t.exposeFloat("inputPrice", { nullable: true, description: ABOUT.inputPrice }),
    outputPrice: t.exposeFloat("outputPrice", { nullable: true, description: ABOUT.outputPrice }),
    cachedInputPrice: t.exposeFloat("cachedInputPrice", { nullable: true, description: ABOUT.cachedInputPrice }),
    concurrency: t.exposeInt("concurrency", { description: ABOUT.concurrency }),
    monthlyBudget: t.exposeFloat("monthlyBudget", { nullable: true, description: ABOUT_LIMITS.monthlyBudget }),
    maxInFlight: t.exposeInt("maxInFlight", { nullable: true, description: ABOUT_LIMITS.maxInFlight }),
    requestsPerMinute: t.exposeInt("requestsPerMinute", {
      nullable: true,
      description: ABOUT_LIMITS.requestsPerMinute,
    }),
    tokensPerMinute: t.exposeInt("tokensPerMinute", { nullable: true, description: ABOUT_LIMITS.tokensPerMinute }),
    createdAt: t.expose("createdAt", { type: "DateTime", description: "When it was added." }),
    updatedAt: t.expose("updatedAt", { type: "DateTime", description: "When it last changed." }),
  }),
});

export const loadModel: (context: Context, id: string | null) => Promise<ModelRow | null> | null = byId(
  ({ db }, where) => db.model.findMany({ where }),
);

const ModelConnection = connectionType(Model);

builder.queryFields((t) => ({
  model: t.field({
    type: Model,
    description: "One model.",
    args: { id: t.arg.id({ required: true, description: "The model's id." }) },
    resolve: (_, { id }, { caller }) => getModel(caller, id),
  }),
  models: t.field({
    type: ModelConnection,
    description: "The workspace's models, oldest first.",
    args: t.arg.connectionArgs(),
    resolve: (_, args, { caller }) => pageOf(args, (page) => listModels(caller, page)),
  }),
}));

const EntraInput = builder.inputType("EntraInput", {
  description: "An application in Microsoft Entra ID, which signs in by client credentials.",
  fields: (t) => ({
    tenantId: t.string({ required: true, description: "The directory's id or domain." }),
    clientId: t.string({ required: true, description: "The application's id." }),
    clientSecret: t.string({ required: true, description: "Sent to `authority` alone." }),
    authority: t.string({
      description: "Where tokens are issued. The default is `https://login.microsoftonline.com`.",
    }),
    scope: t.string({ description: "The default is `https://cognitiveservices.azure.com/.default`." }),
  }),
});

const modelFields = (required: boolean) => (t: InputFieldBuilder<Types, "InputObject">) => ({
  name: t.string({ required, description: ABOUT.name }),
  baseUrl: t.string({ required, description: `${ABOUT.baseUrl} Changing it drops the stored credentials.` }),
  api: t.field({ type: ModelApi, description: ABOUT.api }),
  model: t.string({ required, description: ABOUT.model }),
  apiKey: t.string({ description: "Sent to `baseUrl` alone. Stored encrypted." }),
  headers: t.field({ type: "JSON", description: "Extra headers, as an object. Stored encrypted." }),
  entra: t.field({ type: EntraInput, description: "Signs in to Azure in place of a key. Stored encrypted." }),
  query: t.field({ type: "JSON", description: ABOUT.query }),
  parameters: t.field({ type: "JSON", description: ABOUT.parameters }),
  inputPrice: t.float({ description: ABOUT.inputPrice }),
  outputPrice: t.float({ description: ABOUT.outputPrice }),
  cachedInputPrice: t.float({ description: ABOUT.cachedInputPrice }),
  concurrency: t.int({ description: `${ABOUT.concurrency} The default is 8.` }),
  monthlyBudget: t.float({ description: ABOUT_LIMITS.monthlyBudget }),
  maxInFlight: t.int({ description: ABOUT_LIMITS.maxInFlight }),
  requestsPerMinute: t.int({ description: ABOUT_LIMITS.requestsPerMinute }),
  tokensPerMinute: t.int({ description: ABOUT_LIMITS.tokensPerMinute }),
});

const CreateModelInput = builder.inputType("CreateModelInput", {
  description: "A new model.",
  fields: modelFields(true),
});
const UpdateModelInput = builder.inputType("UpdateModelInput", {
  description: "Changes to a model.",
  fields: (t) => ({ ...modelFields(false)(t), ...editTokenField(t) }),
});

const ModelTest = builder.objectRef<ModelTestValue>("ModelTest").implement({
  description: "What came of asking a model for a verdict.",
  fields: (t) => ({
    ok: t.exposeBoolean("ok", { description: "Whether it gave a valid verdict." }),
    message: t.exposeString("message", { description: "What happened, in a sentence." }),
    error: t.expose("error", { type: Fault, nullable: true, description: "Why it gave none." }),
    latencyMs: t.exposeInt("latencyMs", { description: "How long it took." }),
  }),
});

builder.mutationFields((t) => {
  const id = () => t.arg.id({ required: true, description: "The model's id." });
  return {
    createModel: t.field({
      type: Model,
      description: "Adds a model.",
      args: { input: t.arg({ type: CreateModelInput, required: true, description: "The model." }) },
      resolve: (_, { input }, { caller }) => createModel(caller, input),
    }),
    updateModel: t.field({
      type: Model,
      description: "Changes a model. Results that depended on its URL, api, model, query or parameters become stale.",
      args: { id: id(), input: t.arg({ type: UpdateModelInput, required: true, description: "The changes." }) },
      resolve: (_, { id, input }, { caller }) => updateModel(caller, id, input),
    }),
    deleteModel: t.id({
      description: "Deletes a model that nothing uses, and returns its id.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => deleteModel(caller, id).then(() => id),
    }),
    testModel: t.field({
      type: ModelTest,
      description: "Has a model judge one plainly correct answer, to find out whether it can be reached and can judge.",
      args: { id: id() },
      resolve: (_, { id }, { caller }) => testModel(caller, id),
    }),
  };
});
