import { Box } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { FieldRow, NumberField, SelectField, TagsField, TextField } from "../forms/fields.tsx";
import { Form, useValues } from "../forms/form.tsx";
import { ListField } from "../forms/list-field.tsx";
import { ModelField, TargetField } from "../forms/pickers.tsx";
import type { StartExperimentInput, VariantInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { VersionField } from "../runs/start-run.tsx";
import { MaxCostField } from "../spend/max-cost-field.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { useSearch } from "../ui/use-search.ts";

const CaseOwners = graphql(`
  query CaseOwners {
    suites(first: 1000, status: ACTIVE) { nodes { id name target { id } } }
    targets(first: 1000) { nodes { id name } }
  }
`);
const StartExperiment = graphql(`
  mutation StartExperiment($input: StartExperimentInput!) { startExperiment(input: $input) { id } }
`);

/** A suite or a target, as a choice of cases. */
interface Owner {
  value: string;
  label: string;
  ids: { suiteId: string } | { targetId: string };
  targetId: string | undefined;
}

export function NewExperimentPage(): ReactNode {
  return (
    <Page
      title="New experiment"
      parent={{ to: "/experiments", label: "Experiments" }}
      about="Each variant answers the same cases. Nothing about the target changes until you make a draft of one."
    >
      <Loaded from={useData(CaseOwners, {})}>
        {({ suites, targets }) => (
          <ExperimentForm
            owners={[
              ...suites.nodes.map(({ id, name, target }) => ({
                value: id,
                label: `Suite: ${name}`,
                ids: { suiteId: id },
                targetId: target?.id,
              })),
              ...targets.nodes.map(({ id, name }) => ({
                value: id,
                label: `Tests of ${name}`,
                ids: { targetId: id },
                targetId: id,
              })),
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}

function ExperimentForm({ owners }: { owners: Owner[] }): ReactNode {
  const navigate = useNavigate();
  const form = useValues<StartExperimentInput & { cases?: string }>({
    cases: useSearch().get("cases") ?? owners[0]?.value,
    variants: [{ name: "As it is" }, { name: "" }],
  });
  const owner = owners.find(({ value }) => value === form.values.cases);
  async function start({ cases: _, ...values }: typeof form.values) {
    const { startExperiment } = await mutate(StartExperiment, { input: { ...values, ...owner?.ids } });
    navigate(`/experiments/${startExperiment.id}`);
  }

  return (
    <Box maw={760}>
      <Form
        form={form}
        needs="run:write"
        submit="Start experiment"
        onSubmit={start}
        onCancel={() => navigate("/experiments")}
      >
        <FieldRow>
          <SelectField path="cases" label="Cases" options={owners.map(({ value, label }) => ({ value, label }))} />
          <ModelField path="judgeModelId" label="Judge" none="The suite's, or the first variant's model" />
        </FieldRow>
        <ListField<VariantInput>
          path="variants"
          label="Variants"
          description="Differences are measured from the first."
          noun="Variant"
          add={{ "Add variant": { name: "" } }}
        >
          {(path, variant) => <VariantFields path={path} targetId={variant.targetId ?? owner?.targetId} />}
        </ListField>
        <FieldRow>
          <NumberField path="trials" label="Trials" allowDecimal={false} description="How often to run each case." />
          <TagsField path="tags" label="Only cases tagged" />
        </FieldRow>
        <MaxCostField of="all the variants together" />
      </Form>
    </Box>
  );
}

function VariantFields({ path, targetId }: { path: string; targetId: string | undefined }): ReactNode {
  return (
    <>
      <FieldRow>
        <TextField path={`${path}.name`} label="Name" withAsterisk />
        <ModelField path={`${path}.modelId`} label="Model" none="The version's own" />
        <TargetField path={`${path}.targetId`} label="Target" none="That of the cases" />
        {targetId && <VersionField path={`${path}.versionId`} targetId={targetId} />}
      </FieldRow>
      <TextField path={`${path}.instructions`} label="Instructions" placeholder="The version's own" rows={2} />
    </>
  );
}
