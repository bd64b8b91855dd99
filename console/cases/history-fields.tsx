import type { ReactNode } from "react";
import { enumOptions, FieldRow, SelectField, SwitchField, TextField } from "../forms/fields.tsx";
import { JsonField } from "../forms/json-field.tsx";
import { ListField } from "../forms/list-field.tsx";
import type { MessageInput } from "../generated/graphql.ts";

const ROLES = enumOptions(["user", "assistant", "system", "tool"]);

/** A field that holds something stays in view under any role, so that the server's complaint about it can be met. */
export function HistoryFields(): ReactNode {
  return (
    <ListField<MessageInput>
      path="history"
      label="Earlier messages"
      noun="Message"
      add={{ "Add message": { role: "user", content: "" } }}
    >
      {(path, { role, toolCalls, toolCallId, isError }) => (
        <>
          <SelectField path={`${path}.role`} label="Role" options={ROLES} />
          <TextField path={`${path}.content`} label="Content" rows={1} withAsterisk={!toolCalls?.length} />
          {(role === "assistant" || !!toolCalls?.length) && <EarlierCalls path={`${path}.toolCalls`} />}
          {(role === "tool" || toolCallId || isError) && (
            <>
              <TextField
                path={`${path}.toolCallId`}
                label="Id of its call"
                placeholder="The next call with no result"
              />
              <SwitchField path={`${path}.isError`} label="The call failed" />
            </>
          )}
        </>
      )}
    </ListField>
  );
}

function EarlierCalls({ path }: { path: string }): ReactNode {
  return (
    <ListField path={path} label="Tool calls" noun="Call" add={{ "Add call": { name: "" } }}>
      {(path) => (
        <>
          <FieldRow>
            <TextField path={`${path}.name`} label="Tool name" withAsterisk />
            <TextField path={`${path}.id`} label="Id" />
          </FieldRow>
          <JsonField path={`${path}.arguments`} label="Arguments" />
        </>
      )}
    </ListField>
  );
}
