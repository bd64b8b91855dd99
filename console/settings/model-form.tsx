import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { EditForm } from "../forms/edit-form.tsx";
import { Form, useValues } from "../forms/form.tsx";
import { unlessEmpty } from "../forms/json-field.tsx";
import type { CreateModelInput, ModelSettingsFragment as Model } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ModelFields } from "./model-fields.tsx";

graphql(`
  fragment ModelSettings on Model {
    id name baseUrl api model hasApiKey headerNames entraClientId query parameters
    inputPrice outputPrice cachedInputPrice concurrency editToken
    monthlyBudget maxInFlight requestsPerMinute tokensPerMinute
  }
`);
const CreateModel = graphql(`
  mutation CreateModel($input: CreateModelInput!) { saved: createModel(input: $input) { id name } }
`);
const UpdateModel = graphql(`
  mutation UpdateModel($id: ID!, $input: UpdateModelInput!) { saved: updateModel(id: $id, input: $input) { id name } }
`);

type Values = CreateModelInput & { removeKey?: boolean; removeEntra?: boolean };

const NO_ENTRA = { tenantId: "", clientId: "", clientSecret: "" };

interface Props {
  model?: Model;
  onSaved(model: { id: string; name: string }): void;
  onClose(): void;
}

export function ModelForm({ model, onSaved, onClose }: Props): ReactNode {
  const form = useValues<Values>({ name: "", baseUrl: "", model: "", entra: NO_ENTRA });
  const shared = { needs: "model:write", submit: "Save and test", onCancel: onClose } as const;
  function finish({ saved }: { saved: { id: string; name: string } }) {
    onClose();
    onSaved(saved);
  }
  return model ? (
    <EditForm
      {...shared}
      stored={valuesOf(model)}
      editToken={model.editToken}
      inputOf={inputOf}
      save={(input) => mutate(UpdateModel, { id: model.id, input }).then(finish)}
    >
      <ModelFields model={model} />
    </EditForm>
  ) : (
    <Form {...shared} form={form} onSubmit={(values) => mutate(CreateModel, { input: inputOf(values) }).then(finish)}>
      <ModelFields />
    </Form>
  );
}

/** A secret that is left out is kept. */
function inputOf({ apiKey, headers, removeKey, entra, removeEntra, ...fields }: Values): CreateModelInput {
  const keptEntra = removeEntra ? null : undefined;
  return {
    ...fields,
    apiKey: apiKey ?? (removeKey ? null : undefined),
    headers: headers ?? undefined,
    entra: entra && Object.values(entra).some(Boolean) ? { ...entra, ...blankIfMissing(entra) } : keptEntra,
  };
}

/** An emptied field is null, which GraphQL would refuse without saying which field it was. */
function blankIfMissing({ tenantId, clientId, clientSecret }: typeof NO_ENTRA): typeof NO_ENTRA {
  return { tenantId: tenantId ?? "", clientId: clientId ?? "", clientSecret: clientSecret ?? "" };
}

function valuesOf({
  id,
  editToken,
  hasApiKey,
  headerNames,
  entraClientId,
  query,
  parameters,
  ...fields
}: Model): Values {
  return { ...fields, entra: NO_ENTRA, query: unlessEmpty(query), parameters: unlessEmpty(parameters) };
}
