import { Box } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useNavigate } from "react-router";
import { useData } from "../api/use-data.ts";
import { SwitchField } from "../forms/fields.tsx";
import { Form, useValues } from "../forms/form.tsx";
import type { EditedTargetQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { notify } from "../ui/actions.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { usePathId } from "../ui/use-search.ts";
import { CodeDescription } from "./code-description.tsx";
import { saveTarget } from "./save.ts";
import { DefinitionFields, DetailFields, ShapeChoice, VersionFields } from "./target-fields.tsx";
import { definitionValues, NEW_TARGET, type TargetValues } from "./values.ts";

const EditedTarget = graphql(`
  query EditedTarget($id: ID!) {
    target(id: $id) { id kind projectId name description risk liveVersion { revision definition { ...Definition } } }
  }
`);

export function DefinitionTab(): ReactNode {
  return (
    <Loaded from={useData(EditedTarget, { id: usePathId() })}>{({ target }) => <DefinitionForm {...target} />}</Loaded>
  );
}

function DefinitionForm({ id, kind, projectId, liveVersion, ...details }: EditedTargetQuery["target"]): ReactNode {
  const navigate = useNavigate();
  const { revision, definition } = liveVersion;
  const [shape, setShape] = useState(definition.__typename);
  const form = useValues<TargetValues>({ ...NEW_TARGET, ...details, revision, ...definitionValues(definition) });

  async function save(values: TargetValues) {
    await saveTarget(shape, values, id);
    notify(`Saved ${values.name}.`);
    await navigate(`/targets/${id}/versions`);
  }

  return (
    <Box maw={760}>
      <Form form={form} submit="Save" onSubmit={save}>
        <DetailFields />
        {definition.__typename === "CodeAgentDefinition" ? (
          <CodeDescription {...definition.code} />
        ) : (
          <>
            {kind === "AGENT" && <ShapeChoice agentsOnly value={shape} onChange={setShape} />}
            <DefinitionFields shape={shape} projectId={projectId} />
          </>
        )}
        <VersionFields />
        <SwitchField
          path="draft"
          label="Save as a draft"
          description="A change to what it does makes a new version. A draft can be tested without going live."
        />
      </Form>
    </Box>
  );
}
