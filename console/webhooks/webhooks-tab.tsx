import { Button, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { changesOf } from "../forms/changes.ts";
import { enumOptions, MultiSelectField, SwitchField, TextField } from "../forms/fields.tsx";
import type {
  CreateWebhookInput,
  RunTrigger,
  UpdateWebhookInput,
  WebhookEvent,
  WebhooksQuery,
} from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ShownOnce } from "../settings/shown-once.tsx";
import { ask, confirm, MoreMenu } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { words } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Status } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";
import { Deliveries, DeliveryStatus } from "./deliveries.tsx";

const Webhooks = graphql(`
  query Webhooks {
    webhooks(first: 1000) {
      nodes { id name origin enabled events triggers suiteIds deliveries(first: 1) { nodes { status attempts { at } } } }
    }
  }
`);
const SuiteOptions = graphql(`query SuiteOptions { suites(first: 1000) { nodes { value: id label: name } } }`);
const CreateWebhook = graphql(`
  mutation CreateWebhook($input: CreateWebhookInput!) { createWebhook(input: $input) { secret } }
`);
const UpdateWebhook = graphql(`
  mutation UpdateWebhook($id: ID!, $input: UpdateWebhookInput!) { updateWebhook(id: $id, input: $input) { id } }
`);
const RotateSecret = graphql(`mutation RotateSecret($id: ID!) { rotateWebhookSecret(id: $id) { secret } }`);
const TestWebhook = graphql(`mutation TestWebhook($id: ID!) { testWebhook(id: $id) { id } }`);
const DeleteWebhook = graphql(`mutation DeleteWebhook($id: ID!) { deleteWebhook(id: $id) }`);

type Webhook = WebhooksQuery["webhooks"]["nodes"][number];

const EVENTS: WebhookEvent[] = [
  "RUN_FAILED",
  "RUN_FINISHED",
  "CANARY_DECIDED",
  "MONITOR_FELL",
  "BUDGET_WARNING",
  "BUDGET_EXCEEDED",
];
const TRIGGERS: RunTrigger[] = ["MANUAL", "SCHEDULE", "CANARY", "FILE", "RETRY", "RESCORE"];

export function WebhooksTab(): ReactNode {
  const search = useSearch();
  const query = useData(Webhooks, {});
  const [secret, setSecret] = useState("");
  const show = (id: string) =>
    search.link({ webhook: search.get("webhook") === id ? null : id, after: null, before: null });
  const add = () =>
    ask<CreateWebhookInput>({
      title: "Add webhook",
      submit: "Create",
      values: {
        name: "",
        url: "",
        enabled: true,
        events: ["RUN_FAILED", "CANARY_DECIDED", "MONITOR_FELL", "BUDGET_WARNING", "BUDGET_EXCEEDED"],
        triggers: [],
        suiteIds: [],
      },
      fields: <WebhookFields />,
      action: async (input) => setSecret((await mutate(CreateWebhook, { input })).createWebhook.secret),
    });

  return (
    <Section
      title="Webhooks"
      about="Signed messages to your own systems when a run ends, a canary decides, a monitor falls or a budget runs low."
      actions={can("webhook:write") && <Button onClick={add}>Add webhook</Button>}
    >
      {secret && <ShownOnce what="signing secret" secret={secret} onClose={() => setSecret("")} />}
      <Loaded from={query}>
        {({ webhooks }) => (
          <DataTable
            rows={webhooks.nodes}
            below={({ id }) => id === search.get("webhook") && <Deliveries id={id} />}
            empty={
              <Empty title="No webhooks yet" hint="Add one to hear of a failed scheduled run without looking for it." />
            }
            columns={[
              {
                title: "Name",
                fill: true,
                cell: ({ id, name, origin }) => (
                  <RowTitle to={show(id)} detail={origin}>
                    {name}
                  </RowTitle>
                ),
              },
              {
                title: "Events",
                from: "md",
                cell: ({ events }) => <Text c="dimmed">{events.map(words).join(", ")}</Text>,
              },
              {
                title: "Last delivery",
                cell: ({
                  enabled,
                  deliveries: {
                    nodes: [last],
                  },
                }) =>
                  enabled && last ? (
                    <DeliveryStatus {...last} />
                  ) : (
                    <Status status={enabled ? "NONE_YET" : "DISABLED"} />
                  ),
              },
              can("webhook:write") && {
                title: "Actions",
                untitled: true,
                cell: (webhook) => <WebhookMenu webhook={webhook} onSecret={setSecret} />,
              },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function WebhookFields({ origin }: { origin?: string }): ReactNode {
  const suites = useData(SuiteOptions, {}).data?.suites.nodes ?? [];
  return (
    <>
      <TextField path="name" label="Name" withAsterisk />
      <TextField
        path="url"
        label="URL"
        withAsterisk={!origin}
        placeholder={origin && `${origin}/…`}
        description={origin ? "Leave empty to keep the stored one." : "Stored encrypted."}
      />
      <MultiSelectField path="events" label="Events" options={enumOptions(EVENTS)} />
      <MultiSelectField path="suiteIds" label="Only these suites" options={suites} />
      <MultiSelectField path="triggers" label="Only runs started by" options={enumOptions(TRIGGERS)} />
      <SwitchField path="enabled" label="Enabled" />
    </>
  );
}

function WebhookMenu({ webhook, onSecret }: { webhook: Webhook; onSecret(secret: string): void }): ReactNode {
  const { id, origin, deliveries, ...values } = webhook;
  const search = useSearch();
  const test = () => mutate(TestWebhook, { id }).then(() => search.filter({ webhook: id }));
  const edit = () =>
    ask<UpdateWebhookInput>({
      title: "Edit webhook",
      submit: "Save",
      values,
      fields: <WebhookFields origin={origin} />,
      action: (input) =>
        mutate(UpdateWebhook, {
          id,
          input: { ...changesOf<UpdateWebhookInput>(values, input), url: input.url ?? undefined },
        }),
    });
  const rotate = () =>
    confirm({
      title: "Replace the signing secret?",
      text: "The old one stops being used at once.",
      submit: "Replace secret",
      action: async () => onSecret((await mutate(RotateSecret, { id })).rotateWebhookSecret.secret),
    });
  const remove = () =>
    confirm({
      title: `Delete ${values.name}?`,
      text: "Its deliveries are deleted with it.",
      submit: "Delete webhook",
      action: () => mutate(DeleteWebhook, { id }),
    });
  return (
    <MoreMenu
      of={values.name}
      actions={[
        { label: "Send a test", action: test },
        { label: "Edit", action: edit },
        { label: "Replace the secret", action: rotate },
        { label: "Delete", danger: true, action: remove },
      ]}
    />
  );
}
