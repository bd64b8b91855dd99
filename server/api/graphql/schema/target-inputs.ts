import type { InputFieldBuilder, InputFieldMap } from "@pothos/core";
import { createTarget, updateTarget } from "../../../domain/lifecycle/versions/edit.ts";
import { discoverMcpTools, importMcpTools } from "../../../domain/lifecycle/versions/mcp-import.ts";
import type { TargetKind } from "../../../platform/db/client.ts";
import { builder, type InputType, type Types } from "../builder.ts";
import { editTokenField } from "../edit-token.ts";
import { CodeInput } from "./code-agents.ts";
import { ABOUT, HttpMethod, TeamMode } from "./definitions.ts";
import { MetricChoiceInput } from "./metrics.ts";
import { Risk, Target, Tool } from "./targets.ts";

type Fields = InputFieldBuilder<Types, "InputObject">;

export const ToolInput: InputType<{ name: string; description?: string | null; parameters?: unknown }> =
  builder.inputType("ToolInput", {
    description: "A tool that an agent may try to call.",
    fields: (t) => ({
      name: t.string({ required: true, description: "Its name." }),
      description: t.string({ description: "What the model is told about it." }),
      parameters: t.field({ type: "JSON", description: "A JSON Schema of its arguments." }),
    }),
  });

const EndpointInput = builder.inputType("EndpointInput", {
  description: "How to call an agent or a step behind a URL, and how to read its reply.",
  fields: (t) => ({
    url: t.string({ required: true, description: ABOUT.url }),
    method: t.field({ type: HttpMethod, description: `${ABOUT.method} The default is POST.` }),
    headers: t.field({
      type: "JSON",
      description:
        "Headers, as an object. Stored encrypted. Left out, they are kept for as long as the URL is the same.",
    }),
    bodyTemplate: t.field({ type: "JSON", description: ABOUT.bodyTemplate }),
    outputPath: t.string({ description: ABOUT.outputPath }),
    toolCallsPath: t.string({ description: ABOUT.toolCallsPath }),
    retrievedContextPath: t.string({ description: ABOUT.retrievedContextPath }),
    usagePath: t.string({ description: ABOUT.usagePath }),
    concurrency: t.int({ description: `${ABOUT.concurrency} The default is 8.` }),
    safeToRepeat: t.boolean({ description: `${ABOUT.safeToRepeat} The default is false.` }),
  }),
});

const TeamMemberInput = builder.inputType("TeamMemberInput", {
  description: "A member of a team.",
  fields: (t) => ({
    targetId: t.id({ required: true, description: "An agent or a team in the same project." }),
    role: t.string({ description: `${ABOUT.role} The default is its name when it joins.` }),
  }),
});

const TestStepInput = builder.inputType("TestStepInput", {
  description: "A check of a workflow's text so far.",
  fields: (t) => ({
    metrics: t.field({ type: [MetricChoiceInput], required: true, description: ABOUT.stepMetrics }),
    expectedOutput: t.string({ description: ABOUT.stepExpectedOutput }),
    rubric: t.string({ description: ABOUT.stepRubric }),
  }),
});

const StepInput = builder.inputType("StepInput", {
  description: "One step of a workflow. Give exactly one of `targetId`, `http` and `test`.",
  fields: (t) => ({
    name: t.string({ description: ABOUT.stepName }),
    targetId: t.id({ description: "An agent or a team in the same project, to ask." }),
    http: t.field({ type: EndpointInput, description: "A URL to call." }),
    test: t.field({ type: TestStepInput, description: "A check to make." }),
  }),
});

const maxSteps = (t: Fields) => t.int({ description: `${ABOUT.maxSteps} The default is 10.` });

editable("AGENT", "Agent", (t) => ({
  instructions: t.string({ description: ABOUT.instructions }),
  modelId: t.id({ description: ABOUT.agentModel }),
  tools: t.field({ type: [ToolInput], description: ABOUT.tools }),
  maxSteps: maxSteps(t),
  http: t.field({ type: EndpointInput, description: "Puts the agent behind a URL, in place of a model and tools." }),
  code: t.field({
    type: CodeInput,
    description: "Leaves the agent to a runner. Publishing its suite file fills this in.",
  }),
}));

editable("TEAM", "Team", (t) => ({
  mode: t.field({ type: TeamMode, description: `${ABOUT.mode} The default is COORDINATE.` }),
  instructions: t.string({ description: ABOUT.instructions }),
  modelId: t.id({ description: ABOUT.leaderModel }),
  memberIds: t.idList({ description: "Agents and teams in the same project, in order." }),
  members: t.field({ type: [TeamMemberInput], description: "In place of `memberIds`, to give each a role." }),
  maxSteps: maxSteps(t),
}));

editable("WORKFLOW", "Workflow", (t, isNew) => ({
  steps: t.field({ type: [StepInput], required: isNew, description: "All its steps, in order." }),
}));

/** Adds `create…` and `update…` for one kind of target, with the fields that every kind has. */
function editable(kind: TargetKind, noun: string, ownFields: (t: Fields, isNew: boolean) => InputFieldMap): void {
  const word = noun.toLowerCase();
  const fields = (t: Fields, isNew: boolean) => ({
    name: t.string({ required: isNew, description: "Its name." }),
    description: t.string({ description: "A note for people." }),
    risk: t.field({ type: Risk, description: "Decides what promoting it takes. The default is UNCLASSIFIED." }),
    label: t.string({ description: "A note on this version." }),
    revision: t.string({ description: "What is deployed, such as a commit. A new one makes past results stale." }),
    ...ownFields(t, isNew),
  });
  const CreateInput = builder.inputType(`Create${noun}Input`, {
    description: `A new ${word}.`,
    fields: (t) => ({
      ...fields(t, true),
      projectId: t.id({ description: "Its project. The default is the workspace's first." }),
    }),
  });
  const UpdateInput = builder.inputType(`Update${noun}Input`, {
    description: `Changes, laid over the ${word}'s live version.`,
    fields: (t) => ({
      ...fields(t, false),
      draft: t.boolean({ description: "Save a version without making it live." }),
      baseVersionId: t.id({
        description: "A version to lay the changes over in place of the live one, such as a draft.",
      }),
      ...editTokenField(t),
    }),
  });

  builder.mutationFields((t) => ({
    [`create${noun}`]: t.field({
      type: Target,
      description: `Makes a new ${word}, whose first version is live.`,
      args: { input: t.arg({ type: CreateInput, required: true, description: `The ${word}.` }) },
      resolve: (_, { input }, { caller }) => createTarget(caller, kind, input),
    }),
    [`update${noun}`]: t.field({
      type: Target,
      description: `Changes the ${word}. A change to what it does makes a new version, which goes live unless it is a draft or a canary holds it back.`,
      args: {
        id: t.arg.id({ required: true, description: `The ${word}'s id.` }),
        input: t.arg({ type: UpdateInput, required: true, description: "The changes." }),
      },
      resolve: (_, { id, input }, { caller }) => updateTarget(caller, kind, id, input),
    }),
  }));
}

const McpServerInput = builder.inputType("McpServerInput", {
  description: "An MCP server over HTTP. It is asked for `tools/list`, and never for `tools/call`.",
  fields: (t) => ({
    url: t.string({ required: true, description: "Its address." }),
    headers: t.field({ type: "JSON", description: "Headers for this request, as an object. They are not stored." }),
  }),
});

builder.mutationFields((t) => {
  const server = () => t.arg({ type: McpServerInput, required: true, description: "The server to ask." });
  return {
    discoverMcpTools: t.field({
      type: [Tool],
      description: "Lists an MCP server's tools, and stores nothing.",
      args: { server: server() },
      resolve: (_, { server }, { caller }) => discoverMcpTools(caller, server),
    }),
    importMcpTools: t.field({
      type: Target,
      description: "Adds an MCP server's tools to an agent, replacing any of the same name.",
      args: {
        agentId: t.arg.id({ required: true, description: "An agent on a model." }),
        server: server(),
        draft: t.arg.boolean({ description: "Save a version without making it live." }),
      },
      resolve: (_, { agentId, server, draft }, { caller }) => importMcpTools(caller, agentId, { ...server, draft }),
    }),
  };
});
