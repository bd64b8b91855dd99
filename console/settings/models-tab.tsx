import { Alert, Drawer, Group, Loader } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { mutate } from "../api/client.ts";
import { messageOf } from "../api/errors.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import type { ModelSettingsFragment as Model } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ActionButton, MoreMenu } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { cost } from "../ui/format.ts";
import { LinkButton, RowTitle, TextLink } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { useSearch } from "../ui/use-search.ts";
import { confirmDelete } from "./delete-model.ts";
import { ModelForm } from "./model-form.tsx";

const Models = graphql(`
  query Models($first: Int, $after: String, $last: Int, $before: String) {
    models(first: $first, after: $after, last: $last, before: $before) {
      nodes { ...ModelSettings }
      pageInfo { ...Paging }
    }
    targets(first: 1) { nodes { id } }
  }
`);
const TestModel = graphql(`mutation TestModel($id: ID!) { testModel(id: $id) { ok message } }`);

export function ModelsTab(): ReactNode {
  const search = useSearch();
  const query = useData(Models, usePage());
  const [tested, setTested] = useState<{ name: string; ok?: boolean; message?: string }>();
  const editing = search.get("edit");
  const edited = query.data?.models.nodes.find(({ id }) => id === editing);
  const close = () => search.set({ edit: null });

  async function test({ id, name }: { id: string; name: string }) {
    setTested({ name });
    const failed = (error: unknown) => ({ ok: false, message: messageOf(error) });
    setTested({ name, ...(await mutate(TestModel, { id }).then(({ testModel }) => testModel, failed)) });
  }

  const actions = (model: Model) =>
    can("model:write") && (
      <Group gap={4} wrap="nowrap">
        <ActionButton variant="default" action={() => test(model)}>
          Test connection
        </ActionButton>
        <MoreMenu
          of={model.name}
          actions={[
            { label: "Edit", action: () => search.set({ edit: model.id }) },
            { label: "Delete", danger: true, action: () => confirmDelete(model) },
          ]}
        />
      </Group>
    );

  return (
    <Section
      title="Models"
      about="Any server that speaks OpenAI's or Anthropic's API. Agents run on a model, and a model judges their answers."
      actions={can("model:write") && <LinkButton to={search.link({ edit: "new" })}>Add model</LinkButton>}
    >
      {tested && tested.ok === undefined && (
        <Alert color="gray" icon={<Loader size={14} />} title={`Testing ${tested.name}`} />
      )}
      {tested?.message && (
        <Alert color={tested.ok ? "green" : "red"} title={`${tested.name} ${tested.ok ? "is ready" : "is not ready"}`}>
          {tested.message}{" "}
          {tested.ok && query.data?.targets.nodes.length === 0 && (
            <TextLink to="/targets/new">Next, create a target.</TextLink>
          )}
        </Alert>
      )}
      <Loaded from={query}>
        {({ models }) => (
          <div>
            <DataTable
              rows={models.nodes}
              empty={
                <Empty title="No models yet" hint="Add a hosted model, or a local one on Ollama, vLLM or llama.cpp." />
              }
              columns={[
                {
                  title: "Name",
                  fill: true,
                  cell: (model) => (
                    <RowTitle to={search.link({ edit: model.id })} detail={model.baseUrl}>
                      {model.name}
                    </RowTitle>
                  ),
                },
                { title: "Model", from: "sm", cell: (model) => model.model },
                { title: "Key", from: "md", cell: (model) => (model.hasApiKey ? "Stored" : "None") },
                {
                  title: "Price in / out",
                  from: "md",
                  right: true,
                  cell: (model) => `${cost(model.inputPrice)} / ${cost(model.outputPrice)}`,
                },
                { title: "Concurrency", from: "md", right: true, cell: (model) => model.concurrency },
                { title: "Actions", untitled: true, cell: actions },
              ]}
            />
            <Pager page={models.pageInfo} />
          </div>
        )}
      </Loaded>
      {(editing === "new" || edited) && (
        <Drawer
          opened
          onClose={close}
          closeOnClickOutside={false}
          size={560}
          title={edited ? "Edit model" : "Add model"}
        >
          <ModelForm model={edited} onClose={close} onSaved={test} />
        </Drawer>
      )}
    </Section>
  );
}
