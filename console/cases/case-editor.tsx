import { Drawer, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { withoutPrefix } from "../api/errors.ts";
import { useData } from "../api/use-data.ts";
import { EditForm } from "../forms/edit-form.tsx";
import { Form, useValues } from "../forms/form.tsx";
import { useModelOptions } from "../forms/pickers.tsx";
import { graphql } from "../generated/index.ts";
import { useDefaultCaseModel } from "../settings/testing-tab.tsx";
import { notify } from "../ui/actions.tsx";
import { Loaded, Placeholder } from "../ui/loaded.tsx";
import { useSearch } from "../ui/use-search.ts";
import { Warnings } from "../ui/warnings.tsx";
import { CaseFields } from "./case-fields.tsx";
import { type CaseValues, inputOf, NEW_CASE, valuesOf } from "./case-values.ts";
import type { Owner } from "./owner.ts";

const EditedCase = graphql(`
  query EditedCase($id: ID!) { testCase(id: $id) { ...Content judgeModelId metadata enabled editToken warnings { message } } }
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
  /** Whether the list behind has room for a new case, and no filter that could hide it. */
  showsNewCases: boolean;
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
  return <NewCaseForm {...props} judgeModelId={models?.find(({ value }) => value === preferred)?.value} />;
}

function NewCaseForm({ owner, tools, showsNewCases, judgeModelId }: Props & { judgeModelId?: string }): ReactNode {
  const search = useSearch();
  const form = useValues<CaseValues>({ ...NEW_CASE, judgeModelId });
  async function create(values: CaseValues) {
    await mutate(CreateCase, { input: { ...owner, cases: [inputOf(values)] } }).catch(withoutPrefix("cases.0"));
    notify(`Added ${values.name}.${showsNewCases ? "" : " The list is filtered to show it."}`);
    search.filter({ edit: null, ...(!showsNewCases && { search: values.name.trim(), tag: null, state: null }) });
  }
  return (
    <Form
      form={form}
      needs="test_case:write"
      submit="Create"
      onSubmit={create}
      onCancel={() => search.set({ edit: null })}
    >
      <CaseFields isInSuite={"suiteId" in owner} tools={tools} />
    </Form>
  );
}

function StoredCase({ id, owner, tools }: Props & { id: string }): ReactNode {
  const search = useSearch();
  const close = () => search.set({ edit: null });
  return (
    <Loaded from={useData(EditedCase, { id })}>
      {({ testCase: { warnings, editToken, ...stored } }) => (
        <Stack>
          <Warnings warnings={warnings} />
          <EditForm
            needs="test_case:write"
            submit="Save"
            stored={valuesOf(stored)}
            editToken={editToken}
            inputOf={inputOf}
            save={(input) => mutate(UpdateCase, { id, input }).then(close)}
            onCancel={close}
          >
            <CaseFields isInSuite={"suiteId" in owner} tools={tools} />
          </EditForm>
        </Stack>
      )}
    </Loaded>
  );
}
