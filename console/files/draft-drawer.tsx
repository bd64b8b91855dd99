import { Drawer } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { mutate } from "../api/client.ts";
import type { Owner } from "../cases/owner.ts";
import { enumOptions, FieldRow, MultiSelectField, NumberField } from "../forms/fields.tsx";
import { Form, useField, useValues } from "../forms/form.tsx";
import { ModelField, TargetField } from "../forms/pickers.tsx";
import type { DocumentInput, DraftCasesMutation, DraftKind } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { attempt } from "../ui/actions.tsx";
import { useSearch } from "../ui/use-search.ts";
import { DraftReview } from "./draft-review.tsx";
import { FileChooser } from "./file-chooser.tsx";

const DraftCases = graphql(`
  mutation DraftCases($input: GenerateTestCasesInput!) {
    generation: generateTestCases(input: $input) {
      model warnings
      cases { kind document line quote yaml content { key name input rubric } }
    }
  }
`);

const KINDS: DraftKind[] = ["ORDINARY", "EDGE", "REFUSAL", "INJECTION"];

/** Open while the URL has `draft`. */
export function DraftDrawer({ owner }: { owner: Owner }): ReactNode {
  const search = useSearch();
  const close = () => search.set({ draft: null });
  return (
    search.get("draft") && (
      <Drawer opened onClose={close} closeOnClickOutside={false} title="Draft test cases">
        <DraftSteps owner={owner} onClose={close} />
      </Drawer>
    )
  );
}

function DraftSteps({ owner, onClose }: { owner: Owner; onClose(): void }): ReactNode {
  const [generation, setGeneration] = useState<DraftCasesMutation["generation"]>();
  const form = useValues({
    documents: [] as DocumentInput[],
    targetId: "targetId" in owner ? owner.targetId : null,
    modelId: null,
    count: 12,
    kinds: KINDS,
  });
  if (generation) return <DraftReview {...generation} owner={owner} onClose={onClose} />;
  const draft = async (input: typeof form.values) => setGeneration((await mutate(DraftCases, { input })).generation);
  return (
    <Form form={form} submit="Draft cases" onSubmit={draft} onCancel={onClose}>
      <DocumentsField />
      <TargetField
        path="targetId"
        label="Agent"
        none="None"
        description="Its instructions and tools are shown to the model."
      />
      <FieldRow>
        <ModelField path="modelId" label="Model that writes" none="The agent's, or the default" />
        <NumberField path="count" label="Cases" allowDecimal={false} />
      </FieldRow>
      <MultiSelectField path="kinds" label="Kinds" options={enumOptions(KINDS)} />
    </Form>
  );
}

function DocumentsField(): ReactNode {
  const { value, set } = useField<DocumentInput[]>("documents");
  return (
    <FileChooser
      multiple
      label="Documents"
      description="Policies, as plain text or Markdown. With none, the cases are drafted from the agent's instructions."
      chosen={value.map(({ name }) => name).join(", ")}
      onChoose={(files) => attempt(async () => set(await Promise.all(files.map(documentOf))))}
    />
  );
}

async function documentOf(file: File): Promise<DocumentInput> {
  const bytes = await file.arrayBuffer();
  try {
    return { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch {
    throw new Error(`${file.name} is not UTF-8 text. Save it as text or Markdown first.`);
  }
}
