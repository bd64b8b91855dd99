import { Alert } from "@mantine/core";
import type { ReactNode } from "react";
import { FieldRow, NumberField, SelectField, SwitchField, TextField } from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";
import { HeadersField, hasMoved } from "../forms/headers-field.tsx";
import { JsonField } from "../forms/json-field.tsx";
import type { ModelSettingsFragment as Model } from "../generated/graphql.ts";
import { Disclosure } from "../ui/labelled.tsx";

const APIS = [
  { value: "chat", label: "Chat Completions" },
  { value: "responses", label: "OpenAI Responses" },
  { value: "anthropic", label: "Anthropic Messages" },
];

export function ModelFields({ model }: { model?: Model }): ReactNode {
  const isMoved = hasMoved(useField<string>("baseUrl").value, model?.baseUrl);
  const storedKey = isMoved ? "The stored key is dropped. Enter it again" : "Leave empty to keep the stored key";
  const storedEntra = isMoved ? "It is dropped, because the URL has changed." : "Empty fields keep it.";
  return (
    <>
      <TextField path="name" label="Name" withAsterisk />
      <TextField
        path="baseUrl"
        label="Base URL"
        withAsterisk
        placeholder="https://api.openai.com/v1"
        description="Up to and including any /v1."
      />
      {isMoved && model && (model.hasApiKey || model.entraClientId || model.headerNames.length > 0) && (
        <Alert color="yellow" py="xs">
          Credentials go only to the URL that they were saved with. Enter them again, or saving will drop them.
        </Alert>
      )}
      <SelectField path="api" label="API" options={APIS} none="Chat Completions, or Responses if the server asks" />
      <TextField path="model" label="Model" withAsterisk description="The model's name on that server." />
      <TextField
        path="apiKey"
        label="API key"
        type="password"
        placeholder={model?.hasApiKey ? storedKey : undefined}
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
          description="Calls at once, for each worker."
        />
      </FieldRow>
      <NumberField
        path="monthlyBudget"
        label="Monthly budget"
        description="Webhooks are warned at 80%, and calls stop at 100%. It needs the prices."
      />
      <Disclosure label="Limits for all workers together">
        <NumberField path="maxInFlight" label="Calls at once" allowDecimal={false} />
        <NumberField path="requestsPerMinute" label="Requests a minute" allowDecimal={false} />
        <NumberField path="tokensPerMinute" label="Tokens a minute" allowDecimal={false} />
      </Disclosure>
      <Disclosure label="Parameters, query and headers">
        <JsonField path="parameters" label="Parameters" placeholder='{"temperature": 0}' />
        <JsonField path="query" label="Query" placeholder='{"api-version": "2024-10-21"}' />
        <HeadersField path="headers" stored={model?.headerNames} isMoved={isMoved} />
      </Disclosure>
      <Disclosure label="Entra ID, for Azure">
        <TextField path="entra.tenantId" label="Tenant ID" />
        <TextField
          path="entra.clientId"
          label="Client ID"
          description={model?.entraClientId ? `Stored: ${model.entraClientId}. ${storedEntra}` : undefined}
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
    </>
  );
}
