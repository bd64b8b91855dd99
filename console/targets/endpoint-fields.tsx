import { Grid } from "@mantine/core";
import type { ReactNode } from "react";
import { FieldRow, NumberField, SelectField, SwitchField, TextField } from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";
import { HeadersField, hasMoved } from "../forms/headers-field.tsx";
import { JsonField } from "../forms/json-field.tsx";
import type { HttpMethod } from "../generated/graphql.ts";
import type { EndpointValues } from "./values.ts";

const METHODS: HttpMethod[] = ["POST", "PUT", "PATCH", "GET"];

export function EndpointFields({ path }: { path: string }): ReactNode {
  const { headerNames, url, savedUrl } = useField<EndpointValues>(path).value;
  return (
    <>
      <Grid>
        <Grid.Col span={{ base: 12, xs: 3 }}>
          <SelectField
            path={`${path}.method`}
            label="Method"
            options={METHODS.map((value) => ({ value, label: value }))}
          />
        </Grid.Col>
        <Grid.Col span="auto">
          <TextField path={`${path}.url`} label="URL" withAsterisk placeholder="http://localhost:8000/chat" />
        </Grid.Col>
      </Grid>
      <JsonField
        path={`${path}.bodyTemplate`}
        label="Body template"
        placeholder='{"input": "{{input}}"}'
        description="A string such as {{input}} stands for a value: input, history, messages, variables, toolResults or threadId."
      />
      <FieldRow cols={2}>
        <TextField path={`${path}.outputPath`} label="Path to the answer" description="Empty takes the whole reply." />
        <TextField
          path={`${path}.toolCallsPath`}
          label="Path to the tool calls"
          description="Empty leaves them unknown."
        />
        <TextField
          path={`${path}.retrievedContextPath`}
          label="Path to the retrieved context"
          description="Empty leaves it unknown."
        />
        <TextField
          path={`${path}.usagePath`}
          label="Path to the usage"
          description="Tokens and cost. Empty leaves them unknown."
        />
      </FieldRow>
      <HeadersField path={`${path}.headers`} stored={headerNames} isMoved={hasMoved(url, savedUrl)} />
      <NumberField
        path={`${path}.concurrency`}
        label="Concurrency"
        placeholder="8"
        w={200}
        allowDecimal={false}
        description="Calls at once."
      />
      <SwitchField
        path={`${path}.safeToRepeat`}
        label="Safe to repeat"
        description="A call that may already have arrived can be made again."
      />
    </>
  );
}
