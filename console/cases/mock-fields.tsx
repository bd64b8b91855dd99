import { Autocomplete } from "@mantine/core";
import type { ReactNode } from "react";
import { FieldRow, LAYOUT, NumberField, SwitchField, TextField } from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";
import { JsonField } from "../forms/json-field.tsx";
import { ListField } from "../forms/list-field.tsx";

export function MockFields({ tools }: { tools: string[] }): ReactNode {
  return (
    <ListField
      path="toolMocks"
      label="Tool mocks"
      noun="Mock"
      description="What blocked calls are answered with. The first that matches wins."
      add={{ "Add mock": { tool: "" } }}
    >
      {(path) => (
        <>
          <FieldRow>
            <ToolName path={`${path}.tool`} tools={tools} />
            <NumberField
              path={`${path}.times`}
              label="Calls that it answers"
              allowDecimal={false}
              placeholder="Any number"
            />
          </FieldRow>
          <JsonField path={`${path}.when`} label="When the arguments include" placeholder='{"orderId": "1003"}' />
          <JsonField path={`${path}.result`} label="Result" placeholder='{"days": 12}, or "text in quotes"' />
          <TextField path={`${path}.error`} label="Or fail with" rows={1} placeholder="The bank is down." />
          <SwitchField path={`${path}.required`} label="Required" description="The case errors if no call used it." />
        </>
      )}
    </ListField>
  );
}

function ToolName({ path, tools }: { path: string; tools: string[] }): ReactNode {
  const { value, set, props } = useField<string>(path);
  const data = [...new Set(tools)];
  return <Autocomplete {...LAYOUT} {...props} label="Tool" withAsterisk data={data} value={value} onChange={set} />;
}
