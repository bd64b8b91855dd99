import { SegmentedControl } from "@mantine/core";
import type { ReactNode } from "react";
import { enumOptions, FieldRow, NumberField, SelectField, TextField } from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";
import { ListField } from "../forms/list-field.tsx";
import { ModelField } from "../forms/pickers.tsx";
import type { Risk, TeamMode } from "../generated/graphql.ts";
import { MetricsField } from "../metrics/metrics-field.tsx";
import { EndpointFields } from "./endpoint-fields.tsx";
import { MemberField } from "./member-field.tsx";
import { ToolsField } from "./tools-field.tsx";
import { NEW_ENDPOINT, type Shape, type StepValues } from "./values.ts";

const RISKS: Risk[] = ["UNCLASSIFIED", "LOW", "MEDIUM", "HIGH", "CRITICAL"];
const MODES: Record<TeamMode, string> = {
  COORDINATE: "Coordinate: delegates as needed, then answers",
  ROUTE: "Route: picks the one member that answers",
  BROADCAST: "Broadcast: asks all members, and merges",
};
/** An agent in code is made by publishing its suite file. */
const SHAPES: Record<Exclude<Shape, "CodeAgentDefinition">, string> = {
  ModelAgentDefinition: "Agent on a model",
  HttpAgentDefinition: "Agent behind a URL",
  TeamDefinition: "Team",
  WorkflowDefinition: "Workflow",
};
const NEW_STEPS: Record<string, StepValues> = {
  "Ask an agent or team": { targetId: "" },
  "Call a URL": { http: NEW_ENDPOINT },
  "Test the text so far": { test: { metrics: [] } },
};

export function ShapeChoice({ agentsOnly }: { agentsOnly?: boolean }): ReactNode {
  const { value: chosen, set } = useField<Shape>("shape");
  const shapes = Object.entries(SHAPES).filter(([shape]) => !agentsOnly || shape.includes("Agent"));
  return (
    <SegmentedControl
      aria-label="Kind"
      styles={{ label: { whiteSpace: "normal", height: "100%", alignContent: "center" } }}
      data={shapes.map(([value, label]) => ({ value: value as Shape, label }))}
      value={chosen}
      onChange={set}
    />
  );
}

/** What describes a target without changing what it does. */
export function DetailFields(): ReactNode {
  return (
    <>
      <FieldRow>
        <TextField path="name" label="Name" withAsterisk />
        <SelectField
          path="risk"
          label="Risk"
          options={enumOptions(RISKS)}
          description="Decides whether promotion needs passing tests."
        />
      </FieldRow>
      <TextField path="description" label="Description" rows={1} />
    </>
  );
}

export function VersionFields(): ReactNode {
  return (
    <FieldRow>
      <TextField path="label" label="Version label" description="A few words to know this version by." />
      <TextField
        path="revision"
        label="Revision"
        description="What is deployed, such as a commit. A new one makes past results stale."
      />
    </FieldRow>
  );
}

export function DefinitionFields({ projectId }: { projectId?: string }): ReactNode {
  const shape = useField<Shape>("shape").value;
  if (shape === "HttpAgentDefinition") return <EndpointFields path="http" />;
  if (shape === "WorkflowDefinition") return <StepsField projectId={projectId} />;
  const isTeam = shape === "TeamDefinition";
  return (
    <>
      <FieldRow>
        <ModelField
          path="modelId"
          label={isTeam ? "Leader's model" : "Model"}
          none={isTeam ? "That of its first member" : "None: use a team leader's"}
        />
        <NumberField
          path="maxSteps"
          label="Step limit"
          placeholder="10"
          allowDecimal={false}
          description="The most model calls for one answer."
        />
      </FieldRow>
      <TextField
        path="instructions"
        label="Instructions"
        rows={5}
        description="The system prompt. {{variables.NAME}} stands for a case's variable."
      />
      {isTeam ? <TeamFields projectId={projectId} /> : <ToolsField />}
    </>
  );
}

function TeamFields({ projectId }: { projectId?: string }): ReactNode {
  return (
    <>
      <SelectField
        path="mode"
        label="Mode"
        options={Object.entries(MODES).map(([value, label]) => ({ value, label }))}
      />
      <ListField path="members" label="Members" noun="Member" withAsterisk add={{ "Add member": { targetId: "" } }}>
        {(path) => (
          <FieldRow>
            <MemberField path={path} namedIn="role" projectId={projectId} />
            <TextField
              path={`${path}.role`}
              label="Role"
              placeholder="Its name"
              rows={1}
              description="All that the leader is told about it."
            />
          </FieldRow>
        )}
      </ListField>
    </>
  );
}

function StepsField({ projectId }: { projectId?: string }): ReactNode {
  return (
    <ListField
      path="steps"
      label="Steps"
      noun="Step"
      withAsterisk
      description="Each is fed the output of the one before."
      add={NEW_STEPS}
    >
      {(path, { http, test }) => (
        <>
          <FieldRow>
            <TextField path={`${path}.name`} label="Step name" />
            {!http && !test && <MemberField path={path} namedIn="name" projectId={projectId} />}
          </FieldRow>
          {http && <EndpointFields path={`${path}.http`} />}
          {test && (
            <>
              <TextField
                path={`${path}.test.expectedOutput`}
                label="Expected output"
                rows={1}
                placeholder="The case's"
              />
              <TextField path={`${path}.test.rubric`} label="Rubric" rows={1} />
              <MetricsField
                path={`${path}.test.metrics`}
                label="Metrics"
                withAsterisk
                description="The case fails at this step unless all pass."
              />
            </>
          )}
        </>
      )}
    </ListField>
  );
}
