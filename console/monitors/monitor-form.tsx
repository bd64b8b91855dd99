import { Autocomplete, Box } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { EditForm } from "../forms/edit-form.tsx";
import { FieldRow, LAYOUT, NumberField, SwitchField, TextField } from "../forms/fields.tsx";
import { Form, useField, useValues } from "../forms/form.tsx";
import { ModelField } from "../forms/pickers.tsx";
import type { CreateMonitorInput, UpdateMonitorInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { MetricsField } from "../metrics/metrics-field.tsx";
import { useServices } from "../traces/traces-page.tsx";
import { notify } from "../ui/actions.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { usePathId } from "../ui/use-search.ts";

const MonitorSettings = graphql(`
  query MonitorSettings($id: ID!) {
    monitor(id: $id) {
      editToken name service judgeModelId samplePercent dailyLimit dailyBudget alertBelow enabled metrics { ...Choice }
    }
  }
`);
const CreateMonitor = graphql(`
  mutation CreateMonitor($input: CreateMonitorInput!) { createMonitor(input: $input) { id } }
`);
const UpdateMonitor = graphql(`
  mutation UpdateMonitor($id: ID!, $input: UpdateMonitorInput!) { updateMonitor(id: $id, input: $input) { id } }
`);

export function NewMonitorPage(): ReactNode {
  const navigate = useNavigate();
  const form = useValues<CreateMonitorInput>({ name: "", service: "", metrics: [] });
  const create = async (input: CreateMonitorInput) =>
    navigate(`/monitors/${(await mutate(CreateMonitor, { input })).createMonitor.id}`);
  return (
    <Page
      title="New monitor"
      parent={{ to: "/monitors", label: "Monitors" }}
      about="It scores the traces that arrive from now on."
    >
      <Box maw={760}>
        <Form form={form} needs="trace:write" submit="Create" onSubmit={create}>
          <MonitorFields />
        </Form>
      </Box>
    </Page>
  );
}

export function MonitorSettingsTab(): ReactNode {
  const id = usePathId();
  const update = (input: UpdateMonitorInput, { name }: { name: string }) =>
    mutate(UpdateMonitor, { id, input }).then(() => notify(`Saved ${name}.`));
  return (
    <Loaded from={useData(MonitorSettings, { id })}>
      {({ monitor: { editToken, ...settings } }) => (
        <Box maw={760}>
          <EditForm
            needs="trace:write"
            submit="Save"
            stored={settings}
            editToken={editToken}
            inputOf={(values) => values}
            save={update}
          >
            <MonitorFields />
          </EditForm>
        </Box>
      )}
    </Loaded>
  );
}

function MonitorFields(): ReactNode {
  const service = useField<string>("service");
  return (
    <>
      <FieldRow>
        <TextField path="name" label="Name" withAsterisk />
        <Autocomplete
          {...LAYOUT}
          {...service.props}
          label="Service"
          withAsterisk
          data={useServices()}
          value={service.value}
          onChange={service.set}
        />
      </FieldRow>
      <MetricsField path="metrics" label="Metrics" withAsterisk description="Any that need no expected output." />
      <FieldRow>
        <ModelField path="judgeModelId" label="Judge" none="None" />
        <NumberField path="samplePercent" label="Sample (%)" placeholder="10" />
      </FieldRow>
      <FieldRow>
        <NumberField path="dailyLimit" label="Most traces a day" placeholder="1000" allowDecimal={false} />
        <NumberField
          path="dailyBudget"
          label="Daily budget"
          placeholder="None"
          description="In the currency of the judge's prices."
        />
      </FieldRow>
      <NumberField
        path="alertBelow"
        label="Alert below (%)"
        description="If you leave it empty, the pass rate is compared with that of the week before. Webhooks with the event Monitor fell are told."
      />
      <SwitchField path="enabled" label="Enabled" fallback />
    </>
  );
}
