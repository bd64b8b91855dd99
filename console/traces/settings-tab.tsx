import { Box } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { EditForm } from "../forms/edit-form.tsx";
import { NumberField } from "../forms/fields.tsx";
import { LinesField } from "../forms/lines-field.tsx";
import type { UpdateTraceSettingsInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { notify } from "../ui/actions.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";

const TraceSettings = graphql(`query TraceSettings { traceSettings { editToken redactionPatterns retentionDays } }`);
const UpdateTraceSettings = graphql(`
  mutation UpdateTraceSettings($input: UpdateTraceSettingsInput!) { updateTraceSettings(input: $input) { editToken } }
`);

export function TraceSettingsTab(): ReactNode {
  const save = (input: UpdateTraceSettingsInput) => mutate(UpdateTraceSettings, { input }).then(() => notify("Saved."));
  return (
    <Section title="Traces" about="What is kept of the conversations that your apps send.">
      <Loaded from={useData(TraceSettings, {})}>
        {({ traceSettings: { editToken, ...settings } }) => (
          <Box maw={760}>
            <EditForm
              needs="trace:write"
              submit="Save"
              stored={settings}
              editToken={editToken}
              inputOf={(values) => values}
              save={save}
            >
              <LinesField
                path="redactionPatterns"
                label="Redaction patterns (one per line)"
                placeholder="[\w.+-]{1,64}@[\w.-]+"
                description="Regular expressions. What they match is replaced before a trace is stored. Stored traces stay as they are."
              />
              <NumberField
                path="retentionDays"
                label="Days to keep a trace"
                placeholder="30"
                allowDecimal={false}
                w={200}
              />
            </EditForm>
          </Box>
        )}
      </Loaded>
    </Section>
  );
}
