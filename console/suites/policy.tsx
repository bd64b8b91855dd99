import { Box, Divider } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { EditForm } from "../forms/edit-form.tsx";
import { FieldRow, NumberField, SelectField, SwitchField, TextField } from "../forms/fields.tsx";
import { Form, useField, useValues } from "../forms/form.tsx";
import { ModelField, TargetField } from "../forms/pickers.tsx";
import type { CreateSuiteInput, RubricType, UpdateSuiteInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { MetricsField } from "../metrics/metrics-field.tsx";
import { MaxCostField } from "../spend/max-cost-field.tsx";
import { notify } from "../ui/actions.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { usePathId, useSearch } from "../ui/use-search.ts";
import { ScheduleFields } from "./schedule-fields.tsx";
import { RUBRIC_TYPES } from "./suite-table.tsx";

const Policy = graphql(`
  query Policy($id: ID!) {
    suite(id: $id) {
      editToken name slug description targetId rubricType judgeModelId passThreshold trials metrics { ...Choice }
      maxCost scheduleEnabled scheduleIntervalMinutes scheduleCron scheduleTimeZone
      canaryEnabled canaryMaxRegression canaryFailOn
    }
  }
`);
const CreateSuite = graphql(`mutation CreateSuite($input: CreateSuiteInput!) { createSuite(input: $input) { id } }`);
const UpdateSuite = graphql(`
  mutation UpdateSuite($id: ID!, $input: UpdateSuiteInput!) { updateSuite(id: $id, input: $input) { id } }
`);

const GRADED_BY: Record<RubricType, string> = {
  COMPOSITE: "The suite's metrics and each case's own. With none, whatever the case expects.",
  LLM_JUDGE: "GEval, against each case's rubric or expected output.",
  EXACT_MATCH: "ExactMatch, against each case's expected output.",
  STATUS_CODE: "StatusCode, against each case's expected status.",
};

export function NewSuitePage(): ReactNode {
  const navigate = useNavigate();
  const form = useValues<CreateSuiteInput>({
    name: "",
    targetId: useSearch().get("target"),
    rubricType: "COMPOSITE",
    metrics: [],
    canaryFailOn: "DROP",
    scheduleTimeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
  });
  const create = async (input: CreateSuiteInput) =>
    navigate(`/suites/${(await mutate(CreateSuite, { input })).createSuite.id}/cases`);
  return (
    <Page
      title="New suite"
      parent={{ to: "/suites", label: "Suites" }}
      about="Set its policy first. Its cases come next."
    >
      <Box maw={760}>
        <Form form={form} needs="eval_suite:write" submit="Create" onSubmit={create}>
          <PolicyFields />
        </Form>
      </Box>
    </Page>
  );
}

export function PolicyTab(): ReactNode {
  const id = usePathId();
  const update = (input: UpdateSuiteInput, { name }: { name: string }) =>
    mutate(UpdateSuite, { id, input }).then(() => notify(`Saved ${name}.`));
  return (
    <Loaded from={useData(Policy, { id })}>
      {({ suite: { editToken, ...policy } }) => (
        <Box maw={760}>
          <EditForm
            needs="eval_suite:write"
            submit="Save"
            stored={policy}
            editToken={editToken}
            inputOf={(values) => values}
            save={update}
          >
            <PolicyFields />
          </EditForm>
        </Box>
      )}
    </Loaded>
  );
}

function PolicyFields(): ReactNode {
  const rubricType = useField<RubricType>("rubricType").value;
  const rubricTypes = Object.entries(RUBRIC_TYPES).map(([value, label]) => ({ value, label }));
  return (
    <>
      <FieldRow>
        <TextField path="name" label="Name" withAsterisk />
        <TextField path="slug" label="Slug" placeholder="From the name" />
      </FieldRow>
      <TextField path="description" label="Description" rows={1} />
      <FieldRow>
        <TargetField path="targetId" label="Target" none="None yet" />
        <ModelField path="judgeModelId" label="Judge" none="The target's own model" />
      </FieldRow>
      <FieldRow>
        <NumberField
          path="passThreshold"
          label="Pass threshold (%)"
          placeholder="80"
          description="The pass rate that a run has to reach."
        />
        <NumberField
          path="trials"
          label="Trials"
          placeholder="1"
          allowDecimal={false}
          description="How many times a run tries each case."
        />
      </FieldRow>
      <MaxCostField of="each run, be it scheduled or a canary" />
      <SelectField path="rubricType" label="Rubric type" options={rubricTypes} description={GRADED_BY[rubricType]} />
      <MetricsField path="metrics" label="Metrics for every case" />
      <Divider />
      <ScheduleFields />
      <FieldRow>
        <SwitchField
          path="canaryEnabled"
          label="Canary"
          description="A new version of the target must pass this suite before it goes live."
        />
        <NumberField path="canaryMaxRegression" label="Largest drop allowed (points)" placeholder="5" />
        <SelectField
          path="canaryFailOn"
          label="A larger drop blocks"
          options={[
            { value: "DROP", label: "Always" },
            { value: "SIGNIFICANT", label: "Only if unlikely to be chance" },
          ]}
        />
      </FieldRow>
    </>
  );
}
