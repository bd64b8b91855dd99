import { Divider } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { FieldRow, NumberField, SwitchField, TagsField, TextField } from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";
import { JsonField } from "../forms/json-field.tsx";
import { LinesField } from "../forms/lines-field.tsx";
import { ModelField } from "../forms/pickers.tsx";
import { MetricsField } from "../metrics/metrics-field.tsx";
import { Disclosure } from "../ui/labelled.tsx";
import type { CaseKind } from "./case-values.ts";
import { HistoryFields } from "./history-fields.tsx";
import { MessageFields } from "./message-fields.tsx";
import { MockFields } from "./mock-fields.tsx";
import { ToolPicker } from "./tool-picker.tsx";
import { useExpectedMetrics } from "./use-expected-metrics.ts";

export function CaseFields({ isInSuite, tools }: { isInSuite: boolean; tools: string[] }): ReactNode {
  useExpectedMetrics(isInSuite);
  const isConversation = useField<CaseKind>("kind").value !== "question";
  const [hadMocks] = useState(!!useField<unknown[] | undefined>("toolMocks").value?.length);
  const mustExpect = !isInSuite && !isConversation;
  return (
    <>
      <TextField path="name" label="Test Name" withAsterisk />
      <MessageFields tools={tools} />
      {isConversation && <Divider label="Expected of the whole conversation" labelPosition="left" />}
      <TextField
        path="expectedOutput"
        label="Expected Output"
        withAsterisk={mustExpect}
        rows={2}
        placeholder="What a good answer contains"
      />
      <LinesField
        path="context"
        label="Context (one per line, optional)"
        placeholder="Reference facts, for Faithfulness, Hallucination and the Contextual metrics"
      />
      <ToolPicker path="expectedToolCalls" tools={tools} />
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
        withAsterisk={mustExpect}
        description={
          isInSuite ? "In addition to the suite's." : "Each scores from 0 to 1, and each must reach its threshold."
        }
      />
      <Disclosure label="Tool mocks and results" open={hadMocks}>
        <MockFields tools={tools} />
        <JsonField
          path="toolResults"
          label="Canned tool results"
          placeholder='{"find_order": {"status": "shipped"}}'
          description="What a blocked call that no mock matches is answered with, by tool name."
        />
      </Disclosure>
      <Disclosure label="Earlier messages, variables and status">
        <HistoryFields />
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
        <JsonField
          path="metadata"
          label="Metadata"
          description="Plugins can read it. Changing it makes no result stale."
        />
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
