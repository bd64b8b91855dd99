import { Alert, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate, useParams } from "react-router";
import { useData } from "../api/use-data.ts";
import { EditForm } from "../forms/edit-form.tsx";
import { SwitchField } from "../forms/fields.tsx";
import type { EditedTargetQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { notify } from "../ui/actions.tsx";
import { versionName } from "../ui/format.ts";
import { TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { usePathId } from "../ui/use-search.ts";
import { CodeDescription } from "./code-description.tsx";
import { inputOf, updateTarget } from "./save.ts";
import { DefinitionFields, DetailFields, ShapeChoice, VersionFields } from "./target-fields.tsx";
import { definitionValues, NEW_TARGET, type TargetValues } from "./values.ts";

graphql(`fragment EditedVersion on Version { id number label revision definition { ...Definition } }`);
const EditedTarget = graphql(`
  query EditedTarget($id: ID!, $baseId: ID!, $hasBase: Boolean!) {
    target(id: $id) {
      id kind projectId name description risk editToken
      liveVersion { ...EditedVersion }
      versions(first: 1) { nodes { id number label } }
    }
    base: version(id: $baseId) @include(if: $hasBase) { ...EditedVersion }
  }
`);

/** Edits the live version, or goes on from the one that the path names, such as a draft. */
export function DefinitionTab(): ReactNode {
  const { versionId } = useParams();
  const query = useData(EditedTarget, { id: usePathId(), baseId: versionId ?? "", hasBase: !!versionId });
  return <Loaded from={query}>{(data) => <DefinitionForm key={data.base?.id} {...data} />}</Loaded>;
}

function DefinitionForm({ target, base }: EditedTargetQuery): ReactNode {
  const navigate = useNavigate();
  const { id, kind, projectId, editToken, liveVersion, versions, ...details } = target;
  const { revision, definition } = base ?? liveVersion;
  const stored: TargetValues = { ...NEW_TARGET, ...details, revision, draft: !!base, ...definitionValues(definition) };

  async function save(changes: object, { name, draft }: TargetValues) {
    await updateTarget(kind, id, { ...changes, draft, baseVersionId: base?.id });
    notify(`Saved ${name}.`);
    await navigate(`/targets/${id}/versions`);
  }

  return (
    <Stack maw={760}>
      <StartingPoint target={target} base={base} />
      <EditForm needs="target:write" submit="Save" stored={stored} editToken={editToken} inputOf={inputOf} save={save}>
        <DetailFields />
        {definition.__typename === "CodeAgentDefinition" ? (
          <CodeDescription {...definition.code} />
        ) : (
          <>
            {kind === "AGENT" && <ShapeChoice agentsOnly />}
            <DefinitionFields projectId={projectId} />
          </>
        )}
        <VersionFields />
        <SwitchField
          path="draft"
          label="Save as a draft"
          description="A change to what it does makes a new version. A draft can be tested without going live."
        />
      </EditForm>
    </Stack>
  );
}

/** Says which version the form starts from, when that could be in doubt. */
function StartingPoint({ target: { id, liveVersion, versions }, base }: EditedTargetQuery): ReactNode {
  const shown = base ?? liveVersion;
  const other = base ? liveVersion : versions.nodes[0];
  if (!other || other.id === shown.id) return null;
  return (
    <Alert color="blue" py="xs">
      This is {versionName(shown)}, which is {base ? "not live" : "live"}.{" "}
      <TextLink to={`/targets/${id}/definition${base ? "" : `/${other.id}`}`}>
        {base ? "Open the live version" : `Continue from the newer ${versionName(other)}`}
      </TextLink>
    </Alert>
  );
}
