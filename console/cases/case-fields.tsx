import { TagsInput } from "@mantine/core";
import type { ReactNode } from "react";
import {
  enumOptions,
  FieldRow,
  LAYOUT,
  LinesField,
  NumberField,
  SelectField,
  SwitchField,
  TagsField,
  TextField,
} from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";
import { JsonField } from "../forms/json-field.tsx";
import { ListField } from "../forms/list-field.tsx";
import { ModelField } from "../forms/pickers.tsx";
import type { ExpectedToolCallInput } from "../generated/graphql.ts";
import { MetricsField } from "../metrics/metrics-field.tsx";
import { Disclosure } from "../ui/labelled.tsx";
import { useExpectedMetrics } from "./use-expected-metrics.ts";

export function CaseFields({ isInSuite, tools }: { isInSuite: boolean; tools: string[] }): ReactNode {
  useExpectedMetrics(isInSuite);
  return (
    <>
      <TextField path="name" label="Test Name" withAsterisk />
      <TextField
        path="input"
        label="Input Prompt"
        withAsterisk
        rows={2}
        placeholder="The message that is sent to the target"
      />
      <TextField
        path="expectedOutput"
        label="Expected Output"
        withAsterisk={!isInSuite}
        rows={2}
        placeholder="What a good answer contains"
      />
      <LinesField
        path="context"
        label="Context (one per line, optional)"
        placeholder="Reference facts, for Faithfulness, Hallucination and the Contextual metrics"
      />
      <ToolPicker tools={tools} />
      <TextField
        path="rubric"
        label="Rubric (optional)"
        rows={1}
        placeholder="Cites a source for every claim"
        description="What GEval grades the answer against. It needs that metric."
      />
      <ModelField
        path="judgeModelId"
        label="Model (optional)"
        none="Use system default"
        description={`The judge. The default is ${isInSuite ? "the suite's, or else " : ""}the target's own model.`}
      />
      <MetricsField
        path="metrics"
        label="Target Metrics"
        withAsterisk={!isInSuite}
        description={
          isInSuite ? "In addition to the suite's." : "Each scores from 0 to 1, and each must reach its threshold."
        }
      />
      <Disclosure label="Conversation, tool results and variables">
        <ListField
          path="history"
          label="Earlier messages"
          noun="Message"
          add={{ "Add message": { role: "user", content: "" } }}
        >
          {(path) => (
            <>
              <SelectField path={`${path}.role`} label="Role" options={enumOptions(["user", "assistant", "system"])} />
              <TextField path={`${path}.content`} label="Content" rows={1} withAsterisk />
            </>
          )}
        </ListField>
        <JsonField
          path="toolResults"
          label="Canned tool results"
          placeholder='{"find_order": {"status": "shipped"}}'
          description="What each blocked tool call is answered with, by tool name."
        />
        <JsonField
          path="variables"
          label="Variables"
          placeholder='{"plan": "pro"}'
          description="Values for the target's instructions or body template."
        />
        <NumberField
          path="expectedStatus"
          label="Expected HTTP status"
          allowDecimal={false}
          description="For StatusCode."
        />
      </Disclosure>
      <Disclosure label="Key, tags and flags">
        <FieldRow>
          <TextField
            path="key"
            label="Key"
            description="Pairs the case across imports and runs. The default comes from the name."
          />
          <TagsField path="tags" label="Tags" />
        </FieldRow>
        <JsonField path="metadata" label="Metadata" description="Has no effect on a run." />
        <SwitchField
          path="mustPass"
          label="Must pass"
          description="A run cannot pass without it, whatever its pass rate."
        />
        <SwitchField path="enabled" label="Enabled" description="Part of Run All and of coverage." />
      </Disclosure>
    </>
  );
}

function ToolPicker({ tools }: { tools: string[] }): ReactNode {
  const { value: calls, set, props } = useField<ExpectedToolCallInput[]>("expectedToolCalls");
  const names = calls.map(({ name }) => name);
  // The input only ever adds names at the end, or removes one.
  function change(next: string[]) {
    const removed = names.findIndex((name, index) => name !== next[index]);
    set(removed >= 0 ? calls.toSpliced(removed, 1) : [...calls, ...next.slice(names.length).map((name) => ({ name }))]);
  }
  return (
    <>
      <TagsInput
        {...LAYOUT}
        {...props}
        label="Expected tool calls (optional)"
        placeholder="Pick a tool, or type a name"
        description="In order, for ToolCorrectness. Leave it empty to judge only the answer."
        allowDuplicates
        data={[...new Set(tools)]}
        value={names}
        onChange={change}
      />
      {calls.length > 0 && (
        <Disclosure key={names.join()} label="Expected arguments">
          {[...names.entries()].map(([position, name]) => (
            <JsonField
              key={position}
              path={`expectedToolCalls.${position}.arguments`}
              label={`${position + 1}. ${name}`}
              placeholder="Any arguments"
            />
          ))}
        </Disclosure>
      )}
    </>
  );
}
