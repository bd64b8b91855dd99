import { mutate } from "../api/client.ts";
import { graphql } from "../generated/index.ts";
import { endpointInput, type Shape, type TargetValues } from "./values.ts";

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

/** Sends the fields that belong to `shape`: as a change to the target with that `id`, or else as a new one. */
export function saveTarget(shape: Shape, values: TargetValues, id?: string): Promise<{ target: { id: string } }> {
  const { instructions, modelId, maxSteps, tools, http, mode, members, steps, ...details } = values;
  if (shape === "TeamDefinition") {
    const input = { ...details, instructions, modelId, maxSteps, mode, members };
    return id ? mutate(UpdateTeam, { id, input }) : mutate(CreateTeam, { input });
  }
  if (shape === "WorkflowDefinition") {
    const input = {
      ...details,
      steps: steps.map((step) => ({ ...step, http: step.http && endpointInput(step.http) })),
    };
    return id ? mutate(UpdateWorkflow, { id, input }) : mutate(CreateWorkflow, { input });
  }
  if (shape === "CodeAgentDefinition" && id) return mutate(UpdateAgent, { id, input: details });
  const onModel = { instructions, modelId, maxSteps, tools, http: null };
  const input = { ...details, ...(shape === "HttpAgentDefinition" ? { http: endpointInput(http) } : onModel) };
  return id ? mutate(UpdateAgent, { id, input }) : mutate(CreateAgent, { input });
}
