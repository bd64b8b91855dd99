import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { FieldRow, NumberField, SelectField, SwitchField, TextField } from "../forms/fields.tsx";
import { Form, useValues } from "../forms/form.tsx";
import { JsonField, unlessEmpty } from "../forms/json-field.tsx";
import type { CreateModelInput, ModelSettingsFragment as Model } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { Disclosure } from "../ui/labelled.tsx";

graphql(`
  fragment ModelSettings on Model {
    id name baseUrl api model hasApiKey headerNames entraClientId query parameters
    inputPrice outputPrice cachedInputPrice concurrency
  }
`);
const CreateModel = graphql(`
  mutation CreateModel($input: CreateModelInput!) { saved: createModel(input: $input) { id name } }
`);
const UpdateModel = graphql(`
  mutation UpdateModel($id: ID!, $input: UpdateModelInput!) { saved: updateModel(id: $id, input: $input) { id name } }
`);

type Values = CreateModelInput & { removeKey?: boolean; removeEntra?: boolean };

const APIS = [
  { value: "chat", label: "Chat Completions" },
  { value: "responses", label: "OpenAI Responses" },
  { value: "anthropic", label: "Anthropic Messages" },
];

const NO_ENTRA = { tenantId: "", clientId: "", clientSecret: "" };

interface Props {
  model?: Model;
  onSaved(model: { id: string; name: string }): void;
  onClose(): void;
}

export function ModelForm({ model, onSaved, onClose }: Props): ReactNode {
  const form = useValues<Values>(model ? valuesOf(model) : { name: "", baseUrl: "", model: "", entra: NO_ENTRA });

  async function save({ apiKey, headers, removeKey, entra, removeEntra, ...fields }: Values) {
    // A secret that is left out is kept.
    const keptEntra = removeEntra ? null : undefined;
    const input = {
      ...fields,
      apiKey: apiKey ?? (removeKey ? null : undefined),
      headers: headers ?? undefined,
      entra: entra && Object.values(entra).some(Boolean) ? { ...entra, ...blankIfMissing(entra) } : keptEntra,
    };
    const { saved } = await (model ? mutate(UpdateModel, { id: model.id, input }) : mutate(CreateModel, { input }));
    onClose();
    onSaved(saved);
  }

  return (
    <Form form={form} submit="Save and test" onSubmit={save} onCancel={onClose}>
      <TextField path="name" label="Name" withAsterisk />
      <TextField
        path="baseUrl"
        label="Base URL"
        withAsterisk
        placeholder="https://api.openai.com/v1"
        description={model ? "Changing it drops the stored credentials." : "Up to and including any /v1."}
      />
      <SelectField path="api" label="API" options={APIS} none="Chat Completions, or Responses if the server asks" />
      <TextField path="model" label="Model" withAsterisk description="The model's name on that server." />
      <TextField
        path="apiKey"
        label="API key"
        type="password"
        placeholder={model?.hasApiKey ? "Leave empty to keep the stored key" : undefined}
        description="Stored encrypted, and never shown again."
      />
      {model?.hasApiKey && <SwitchField path="removeKey" label="Remove the stored key" />}
      <FieldRow cols={2}>
        <NumberField path="inputPrice" label="Input price" description="Per million tokens." />
        <NumberField path="outputPrice" label="Output price" description="Per million tokens." />
        <NumberField path="cachedInputPrice" label="Cached input price" description="Empty uses the input price." />
        <NumberField
          path="concurrency"
          label="Concurrency"
          placeholder="8"
          allowDecimal={false}
          description="Calls at once."
        />
      </FieldRow>
      <Disclosure label="Parameters, query and headers">
        <JsonField path="parameters" label="Parameters" placeholder='{"temperature": 0}' />
        <JsonField path="query" label="Query" placeholder='{"api-version": "2024-10-21"}' />
        <HeadersField path="headers" stored={model?.headerNames} />
      </Disclosure>
      <Disclosure label="Entra ID, for Azure">
        <TextField path="entra.tenantId" label="Tenant ID" />
        <TextField
          path="entra.clientId"
          label="Client ID"
          description={model?.entraClientId ? `Stored: ${model.entraClientId}. Empty fields keep it.` : undefined}
        />
        <TextField
          path="entra.clientSecret"
          label="Client secret"
          type="password"
          description="Used in place of the API key."
        />
        <TextField path="entra.authority" label="Authority" placeholder="https://login.microsoftonline.com" />
        <TextField path="entra.scope" label="Scope" placeholder="https://cognitiveservices.azure.com/.default" />
        {model?.entraClientId && <SwitchField path="removeEntra" label="Stop using Entra ID" />}
      </Disclosure>
    </Form>
  );
}

/** Headers are secrets: the form is told their names, and never their values. */
export function HeadersField({ path, stored = [] }: { path: string; stored?: string[] }): ReactNode {
  const kept = `Stored: ${stored.join(", ")}. Empty keeps them unless the URL changes, and {} removes them.`;
  const description = stored.length > 0 ? kept : "Stored encrypted, and never shown again.";
  return <JsonField path={path} label="Headers" placeholder='{"X-Api-Key": "…"}' description={description} />;
}

/** An emptied field is null, which GraphQL would refuse without saying which field it was. */
function blankIfMissing({ tenantId, clientId, clientSecret }: typeof NO_ENTRA): typeof NO_ENTRA {
  return { tenantId: tenantId ?? "", clientId: clientId ?? "", clientSecret: clientSecret ?? "" };
}

function valuesOf({ id, hasApiKey, headerNames, entraClientId, query, parameters, ...fields }: Model): Values {
  return { ...fields, entra: NO_ENTRA, query: unlessEmpty(query), parameters: unlessEmpty(parameters) };
}
