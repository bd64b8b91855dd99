import { Alert, Select, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { ColumnMappingInput, TestCaseInput } from "../generated/graphql.ts";
import { DataTable } from "../ui/data-table.tsx";
import { count } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Section } from "../ui/page.tsx";
import { inDrawerTerms } from "./advice.ts";
import type { Report } from "./use-import.ts";

const FIELDS: (keyof TestCaseInput)[] = [
  "input",
  "expectedOutput",
  "name",
  "key",
  "context",
  "rubric",
  "expectedToolCalls",
  "expectedStatus",
  "metrics",
  "history",
  "toolResults",
  "tags",
  "mustPass",
  "enabled",
];

export function describeImport({ total, created, updated, unchanged }: Report): string {
  return `${count(total, "case")}: ${count(created)} new, ${count(updated)} replaced, ${count(unchanged)} unchanged`;
}

interface MappingProps {
  mapping: ColumnMappingInput[];
  onChange(change: ColumnMappingInput): void;
}

export function Mapping({ mapping, onChange }: MappingProps): ReactNode {
  const destination = ({ column, field }: ColumnMappingInput) => (
    <Select
      size="xs"
      w={200}
      aria-label={`Field for ${column}`}
      allowDeselect={false}
      data={[...new Set([...FIELDS, field, `variables.${column}`, `metadata.${column}`, "assertions", "ignore"])]}
      value={field}
      onChange={(next) => next && onChange({ column, field: next })}
    />
  );
  return (
    <Section title="Columns" about="Where each column of the file goes.">
      <DataTable
        rows={mapping}
        keyOf={({ column }) => column}
        columns={[
          { title: "In the file", fill: true, cell: ({ column }) => <Text truncate>{column}</Text> },
          { title: "In the case", cell: destination },
        ]}
      />
    </Section>
  );
}

export function ImportPreview(report: Report): ReactNode {
  return (
    <Section title="Preview" about={`${describeImport(report)}. Nothing has been stored yet.`}>
      {report.warnings.length > 0 && (
        <Alert color="yellow" className="verbatim">
          {report.warnings.map(inDrawerTerms).join("\n")}
        </Alert>
      )}
      <DataTable
        rows={report.preview}
        keyOf={({ key }) => key}
        columns={[
          {
            title: "Name and prompt",
            fill: true,
            cell: ({ name, input, turns, enabled }) => (
              <RowTitle detail={input || turns[0]?.input}>{enabled ? name : `(Disabled) ${name}`}</RowTitle>
            ),
          },
          {
            title: "Expected output",
            from: "sm",
            cell: ({ expectedOutput }) => (
              <Text truncate w={200}>
                {expectedOutput}
              </Text>
            ),
          },
          {
            title: "Metrics",
            from: "sm",
            cell: ({ metrics, turns }) => (
              <Text truncate maw={160}>
                {metrics.map(({ name }) => name).join(", ") || (turns.length > 0 ? "The turns'" : "The suite's")}
              </Text>
            ),
          },
        ]}
      />
    </Section>
  );
}
