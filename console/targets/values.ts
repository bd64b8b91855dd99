import type {
  DefinitionFragment,
  EndpointInput,
  Risk,
  StepInput,
  TargetKind,
  TeamMemberInput,
  TeamMode,
  ToolInput,
} from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";

graphql(`
  fragment Endpoint on Endpoint {
    url savedUrl: url method headerNames bodyTemplate outputPath toolCallsPath retrievedContextPath usagePath concurrency safeToRepeat
  }
`);
graphql(`fragment Code on Code { kind source allowTools guard model concurrency safeToRepeat }`);
graphql(`
  fragment Definition on Definition {
    __typename
    ... on ModelAgentDefinition { instructions modelId maxSteps tools { name description parameters } }
    ... on HttpAgentDefinition { http { ...Endpoint } }
    ... on CodeAgentDefinition { code { ...Code } }
    ... on TeamDefinition { instructions modelId maxSteps mode members { targetId role } }
    ... on WorkflowDefinition {
      steps { name targetId http { ...Endpoint } test { expectedOutput rubric metrics { ...Choice } } }
    }
  }
`);

export const KINDS: TargetKind[] = ["AGENT", "TEAM", "WORKFLOW"];

/** Which fields a target's form has. */
export type Shape = DefinitionFragment["__typename"];

export type EndpointValues = EndpointInput & { headerNames?: string[]; savedUrl?: string };
export type StepValues = Omit<StepInput, "http"> & { http?: EndpointValues | null };

/** The fields of every shape, so that nothing typed is lost by looking at another. */
export type TargetValues = {
  shape: Shape;
  name: string;
  description?: string | null;
  risk: Risk;
  projectId?: string;
  label?: string | null;
  revision?: string | null;
  draft?: boolean;
  instructions?: string | null;
  modelId?: string | null;
  maxSteps?: number | null;
  tools: ToolInput[];
  http: EndpointValues;
  mode: TeamMode;
  members: TeamMemberInput[];
  steps: StepValues[];
};

export const NEW_ENDPOINT: EndpointValues = { url: "", method: "POST" };

export const NEW_TARGET: TargetValues = {
  shape: "ModelAgentDefinition",
  name: "",
  risk: "UNCLASSIFIED",
  tools: [],
  http: NEW_ENDPOINT,
  mode: "COORDINATE",
  members: [],
  steps: [],
};

export function definitionValues({ __typename: shape, ...fields }: DefinitionFragment): Partial<TargetValues> {
  return "code" in fields ? { shape } : { shape, ...fields };
}

/** The stored headers are kept unless new ones were typed. */
export function endpointInput({ headerNames, savedUrl, headers, ...fields }: EndpointValues): EndpointInput {
  return { ...fields, headers: headers ?? undefined };
}
