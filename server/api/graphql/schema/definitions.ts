import type { UnionRef } from "@pothos/core";
import type {
  Definition as DefinitionValue,
  EndpointDefinition,
  StepDefinition,
} from "../../../domain/catalog/targets/definition.ts";
import type {
  Endpoint as EndpointValue,
  TeamMode as TeamModeValue,
  TestStep as TestStepValue,
} from "../../../engine/generation/types.ts";
import { builder, type EnumType, enumType, type Types } from "../builder.ts";
import { CodeAgent } from "./code-agents.ts";
import { MetricChoice } from "./metrics.ts";
import { loadModel, Model } from "./models.ts";
import { loadTarget, Target, Tool } from "./targets.ts";

type Defined<Type> = Extract<DefinitionValue, { type: Type }>;

/** What the fields mean, for these types and for the inputs that mirror them. */
export const ABOUT = {
  url: "Where to send each case.",
  method: "The HTTP method.",
  bodyTemplate:
    'The JSON body. A string such as `"{{input}}"` stands for a value: input, history, messages, variables, toolResults or threadId. Null sends `{"input": …}`.',
  outputPath: "The dotted path to the answer in the reply, or in each streamed event. Null takes the whole reply.",
  toolCallsPath: "The dotted path to the tool calls. Null leaves them unknown, which is not the same as none.",
  retrievedContextPath: "The dotted path to the context that the agent retrieved.",
  usagePath: "The dotted path to the tokens and the cost that the agent reports. Null leaves them unknown.",
  concurrency: "The most calls that each worker process makes to it at once.",
  safeToRepeat: "Whether a call that may already have arrived can be made again.",
  instructions: "The system prompt. `{{variables.NAME}}` stands for a case's variable.",
  agentModel: "The model that it runs on. Without one it uses its team leader's, and cannot run alone.",
  leaderModel: "The leader's model. Without one it uses that of the first member that has one.",
  tools: "The tools that it may try to call.",
  maxSteps: "The most model calls that it may make for one answer.",
  mode: "How the leader uses the members.",
  role: "All that the leader is told about the member.",
  stepName: "Names the step in results and errors.",
  stepMetrics: "What the text so far must pass for the workflow to go on.",
  stepExpectedOutput: "What the text so far is compared with. Null means the case's expected output.",
  stepRubric: "What GEval grades the text so far against.",
} as const;

export const HttpMethod: EnumType<EndpointValue["method"]> = enumType("HttpMethod", "How a URL is called.", {
  POST: "With a body.",
  PUT: "With a body.",
  PATCH: "With a body.",
  GET: "With the body's fields as query parameters.",
});

export const TeamMode: EnumType<TeamModeValue> = enumType("TeamMode", "How a team's leader uses its members.", {
  COORDINATE: "It delegates as often as it needs, then answers.",
  ROUTE: "It picks one member, whose answer is the team's.",
  BROADCAST: "All members answer, and it merges their answers.",
});

const Endpoint = builder.objectRef<EndpointDefinition>("Endpoint").implement({
  description: "How to call an agent or a step behind a URL, and how to read its reply.",
  fields: (t) => ({
    url: t.exposeString("url", { description: ABOUT.url }),
    method: t.expose("method", { type: HttpMethod, description: ABOUT.method }),
    headerNames: t.exposeStringList("headerNames", { description: "Its headers. Their values cannot be read." }),
    bodyTemplate: t.expose("bodyTemplate", { type: "JSON", nullable: true, description: ABOUT.bodyTemplate }),
    outputPath: t.exposeString("outputPath", { nullable: true, description: ABOUT.outputPath }),
    toolCallsPath: t.exposeString("toolCallsPath", { nullable: true, description: ABOUT.toolCallsPath }),
    retrievedContextPath: t.exposeString("retrievedContextPath", {
      nullable: true,
      description: ABOUT.retrievedContextPath,
    }),
    usagePath: t.exposeString("usagePath", { nullable: true, description: ABOUT.usagePath }),
    concurrency: t.exposeInt("concurrency", { description: ABOUT.concurrency }),
    safeToRepeat: t.exposeBoolean("safeToRepeat", { description: ABOUT.safeToRepeat }),
  }),
});

const ModelAgent = builder.objectRef<Defined<"modelAgent">>("ModelAgentDefinition").implement({
  description: "An agent whose loop Proofrun runs.",
  fields: (t) => ({
    instructions: t.exposeString("instructions", { nullable: true, description: ABOUT.instructions }),
    modelId: t.exposeID("modelId", { nullable: true, description: ABOUT.agentModel }),
    model: t.field({
      type: Model,
      nullable: true,
      description: "The model of `modelId`, unless it has been deleted.",
      resolve: ({ modelId }, _, context) => loadModel(context, modelId),
    }),
    tools: t.expose("tools", { type: [Tool], description: ABOUT.tools }),
    maxSteps: t.exposeInt("maxSteps", { description: ABOUT.maxSteps }),
  }),
});

const HttpAgent = builder.objectRef<Defined<"httpAgent">>("HttpAgentDefinition").implement({
  description: "An agent behind a URL.",
  fields: (t) => ({ http: t.expose("endpoint", { type: Endpoint, description: "How it is called." }) }),
});

const TeamMember = builder.objectRef<Defined<"team">["members"][number]>("TeamMember").implement({
  description: "An agent or a team, in a team. It takes part at its live version.",
  fields: (t) => ({
    targetId: t.exposeID("targetId", { description: "The member's id." }),
    target: t.field({
      type: Target,
      nullable: true,
      description: "The member, unless it has been deleted.",
      resolve: ({ targetId }, _, context) => loadTarget(context, targetId),
    }),
    role: t.exposeString("role", { description: ABOUT.role }),
  }),
});

const Team = builder.objectRef<Defined<"team">>("TeamDefinition").implement({
  description: "A leader and its members.",
  fields: (t) => ({
    mode: t.expose("mode", { type: TeamMode, description: ABOUT.mode }),
    instructions: t.exposeString("instructions", { nullable: true, description: ABOUT.instructions }),
    modelId: t.exposeID("modelId", { nullable: true, description: ABOUT.leaderModel }),
    model: t.field({
      type: Model,
      nullable: true,
      description: "The model of `modelId`, unless it has been deleted.",
      resolve: ({ modelId }, _, context) => loadModel(context, modelId),
    }),
    members: t.expose("members", { type: [TeamMember], description: "Its members, in order." }),
    maxSteps: t.exposeInt("maxSteps", { description: ABOUT.maxSteps }),
  }),
});

const TestStep = builder.objectRef<TestStepValue>("TestStep").implement({
  description: "Scores the text so far, and fails the case at this step if it falls short.",
  fields: (t) => ({
    metrics: t.expose("metrics", { type: [MetricChoice], description: ABOUT.stepMetrics }),
    expectedOutput: t.exposeString("expectedOutput", { nullable: true, description: ABOUT.stepExpectedOutput }),
    rubric: t.exposeString("rubric", { nullable: true, description: ABOUT.stepRubric }),
  }),
});

const targetIdOf = (step: StepDefinition) => (step.type === "target" ? step.targetId : null);

const Step = builder.objectRef<StepDefinition>("Step").implement({
  description: "One step of a workflow. It has exactly one of `targetId`, `http` and `test`.",
  fields: (t) => ({
    name: t.exposeString("name", { description: ABOUT.stepName }),
    targetId: t.id({ nullable: true, description: "The agent or team that it asks.", resolve: targetIdOf }),
    target: t.field({
      type: Target,
      nullable: true,
      description: "The agent or team that it asks, unless it has been deleted.",
      resolve: (step, _, context) => loadTarget(context, targetIdOf(step)),
    }),
    http: t.field({
      type: Endpoint,
      nullable: true,
      description: "The URL that it calls.",
      resolve: (step) => (step.type === "http" ? step.endpoint : null),
    }),
    test: t.field({
      type: TestStep,
      nullable: true,
      description: "The check that it makes.",
      resolve: (step) => (step.type === "test" ? step : null),
    }),
  }),
});

const Workflow = builder.objectRef<Defined<"workflow">>("WorkflowDefinition").implement({
  description: "Steps in order, each fed the one before.",
  fields: (t) => ({ steps: t.expose("steps", { type: [Step], description: "Its steps, in order." }) }),
});

const TYPES = { modelAgent: ModelAgent, httpAgent: HttpAgent, codeAgent: CodeAgent, team: Team, workflow: Workflow };

export const Definition: UnionRef<Types, DefinitionValue> = builder.unionType("Definition", {
  description: "What a version of a target does.",
  types: Object.values(TYPES),
  resolveType: ({ type }) => TYPES[type],
});
