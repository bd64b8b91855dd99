import { Box } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { useData } from "../api/use-data.ts";
import { SelectField } from "../forms/fields.tsx";
import { Form, useValues } from "../forms/form.tsx";
import type { NewTargetQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { createTarget } from "./save.ts";
import { DefinitionFields, DetailFields, ShapeChoice, VersionFields } from "./target-fields.tsx";
import { NEW_TARGET, type TargetValues } from "./values.ts";

const NewTarget = graphql(`
  query NewTarget { models(first: 1) { nodes { id } } projects(first: 1000) { nodes { value: id label: name } } }
`);

export function NewTargetPage(): ReactNode {
  return (
    <Page title="New target" parent={{ to: "/targets", label: "Targets" }}>
      <Loaded from={useData(NewTarget, {})}>{(data) => <NewTargetForm {...data} />}</Loaded>
    </Page>
  );
}

function NewTargetForm({ models, projects }: NewTargetQuery): ReactNode {
  const navigate = useNavigate();
  const form = useValues<TargetValues>({
    ...NEW_TARGET,
    modelId: models.nodes[0]?.id,
    projectId: projects.nodes[0]?.value,
  });
  const create = async (values: TargetValues) => navigate(`/targets/${(await createTarget(values)).target.id}`);
  return (
    <Box maw={760}>
      <Form form={form} needs="target:write" submit="Create" onSubmit={create} onCancel={() => navigate("/targets")}>
        <ShapeChoice />
        <DetailFields />
        {projects.nodes.length > 1 && <SelectField path="projectId" label="Project" options={projects.nodes} />}
        <DefinitionFields projectId={form.values.projectId} />
        <VersionFields />
      </Form>
    </Box>
  );
}
