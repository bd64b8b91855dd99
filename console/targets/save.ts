import { mutate } from "../api/client.ts";
import type { TargetKind } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { endpointInput, type TargetValues } from "./values.ts";

const CreateAgent = graphql(`
  mutation CreateAgent($input: CreateAgentInput!) { target: createAgent(input: $input) { id } }
`);
const CreateTeam = graphql(`
  mutation CreateTeam($input: CreateTeamInput!) { target: createTeam(input: $input) { id } }
`);
const CreateWorkflow = graphql(`
  mutation CreateWorkflow($input: CreateWorkflowInput!) { target: createWorkflow(input: $input) { id } }
`);
const UpdateAgent = graphql(`
  mutation UpdateAgent($id: ID!, $input: UpdateAgentInput!) { target: updateAgent(id: $id, input: $input) { id } }
`);
const UpdateTeam = graphql(`
  mutation UpdateTeam($id: ID!, $input: UpdateTeamInput!) { target: updateTeam(id: $id, input: $input) { id } }
`);
const UpdateWorkflow = graphql(`
  mutation UpdateWorkflow($id: ID!, $input: UpdateWorkflowInput!) {
    target: updateWorkflow(id: $id, input: $input) { id }
  }
`);

type Saved = Promise<{ target: { id: string } }>;

/** The fields that belong to the shape that was chosen. */
export function inputOf({ shape, ...values }: TargetValues): { name: string } & Record<string, unknown> {
  const { instructions, modelId, maxSteps, tools, http, mode, members, steps, ...details } = values;
  switch (shape) {
    case "ModelAgentDefinition":
      return { ...details, instructions, modelId, maxSteps, tools, http: null };
    case "HttpAgentDefinition":
      return { ...details, http: endpointInput(http) };
    case "CodeAgentDefinition":
      return details;
    case "TeamDefinition":
      return { ...details, instructions, modelId, maxSteps, mode, members };
    case "WorkflowDefinition":
      return { ...details, steps: steps.map((step) => ({ ...step, http: step.http && endpointInput(step.http) })) };
  }
}

export function createTarget(values: TargetValues): Saved {
  const input = inputOf(values);
  if (values.shape === "WorkflowDefinition") return mutate(CreateWorkflow, { input: { steps: [], ...input } });
  return values.shape === "TeamDefinition" ? mutate(CreateTeam, { input }) : mutate(CreateAgent, { input });
}

export function updateTarget(kind: TargetKind, id: string, input: object): Saved {
  return mutate({ AGENT: UpdateAgent, TEAM: UpdateTeam, WORKFLOW: UpdateWorkflow }[kind], { id, input });
}
