import { Drawer, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { withoutPrefix } from "../api/errors.ts";
import { useData } from "../api/use-data.ts";
import { Form, useValues } from "../forms/form.tsx";
import { useModelOptions } from "../forms/pickers.tsx";
import type { TestCaseInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { useDefaultCaseModel } from "../settings/testing-tab.tsx";
import { Loaded, Placeholder } from "../ui/loaded.tsx";
import { useSearch } from "../ui/use-search.ts";
import { Warnings } from "../ui/warnings.tsx";
import { CaseFields } from "./case-fields.tsx";
import { type CaseValues, inputOf, NEW_CASE, valuesOf } from "./case-values.ts";
import type { Owner } from "./owner.ts";

const EditedCase = graphql(`
  query EditedCase($id: ID!) { testCase(id: $id) { ...Content judgeModelId metadata enabled warnings { message } } }
`);
const CreateCase = graphql(`
  mutation CreateCase($input: CreateTestCasesInput!) { createTestCases(input: $input) { id } }
`);
export const UpdateCase = graphql(`
  mutation UpdateCase($id: ID!, $input: UpdateTestCaseInput!) { updateTestCase(id: $id, input: $input) { id } }
`);

interface Props {
  owner: Owner;
  /** The names that the tool picker offers. */
  tools: string[];
}

/** Open while the URL's `edit` is a case's id, or "new". */
export function CaseEditor(props: Props): ReactNode {
  const search = useSearch();
  const id = search.get("edit");
  if (!id) return null;
  const title = id === "new" ? "Add Test Case" : "Edit Test Case";
  return (
    <Drawer
      opened
      onClose={() => search.set({ edit: null })}
      closeOnClickOutside={false}
      closeOnEscape={false}
      title={title}
    >
      {id === "new" ? <NewCase {...props} /> : <StoredCase {...props} id={id} />}
    </Drawer>
  );
}

function NewCase(props: Props): ReactNode {
  const [preferred] = useDefaultCaseModel();
  const models = useModelOptions();
  if (preferred && !models) return <Placeholder />;
  const judgeModelId = models?.find(({ value }) => value === preferred)?.value;
  const create = (input: TestCaseInput) =>
    mutate(CreateCase, { input: { ...props.owner, cases: [input] } }).catch(withoutPrefix("cases.0"));
  return <CaseForm {...props} values={{ ...NEW_CASE, judgeModelId }} submit="Create" save={create} />;
}

function StoredCase({ id, ...props }: Props & { id: string }): ReactNode {
  const query = useData(EditedCase, { id });
  const update = (input: TestCaseInput) => mutate(UpdateCase, { id, input });
  return (
    <Loaded from={query}>
      {({ testCase: { warnings, ...stored } }) => (
        <Stack>
          <Warnings warnings={warnings} />
          <CaseForm {...props} values={valuesOf(stored)} submit="Save" save={update} />
        </Stack>
      )}
    </Loaded>
  );
}

function CaseForm(
  props: Props & { values: CaseValues; submit: string; save(input: TestCaseInput): Promise<unknown> },
): ReactNode {
  const search = useSearch();
  const form = useValues(props.values);
  const close = () => search.set({ edit: null });
  return (
    <Form
      form={form}
      submit={props.submit}
      onSubmit={(values) => props.save(inputOf(values)).then(close)}
      onCancel={close}
    >
      <CaseFields isInSuite={"suiteId" in props.owner} tools={props.tools} />
    </Form>
  );
}
