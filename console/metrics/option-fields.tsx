import { type ReactNode, useState } from "react";
import { NumberField, SelectField, SwitchField, TextField } from "../forms/fields.tsx";
import { OmitEmpty, useField } from "../forms/form.tsx";
import { JsonField } from "../forms/json-field.tsx";
import { LinesField } from "../forms/lines-field.tsx";
import { asText } from "../ui/format.ts";
import { Disclosure } from "../ui/labelled.tsx";

interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  items?: Schema;
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
}

/** A field for each option in a metric's JSON Schema. One of any other shape is edited as JSON. */
export function OptionFields({ path, schema }: { path: string; schema: unknown }): ReactNode {
  const [hadOptions] = useState(Object.keys(useField<object | null>(path).value ?? {}).length > 0);
  if (!schema) return null;
  const { properties, required = [] } = schema as Schema;
  return (
    <OmitEmpty value>
      <Disclosure label="Options" open={hadOptions || required.length > 0}>
        {!properties && <JsonField path={path} label="Options" />}
        {Object.entries(properties ?? {}).map(([name, option]) => (
          <OptionField
            key={name}
            path={`${path}.${name}`}
            name={name}
            schema={option}
            isRequired={required.includes(name)}
          />
        ))}
      </Disclosure>
    </OmitEmpty>
  );
}

function OptionField(props: { path: string; name: string; schema: Schema; isRequired: boolean }): ReactNode {
  const { schema } = props;
  const base = { path: props.path, label: props.name, description: schema.description };
  if (schema.type === "boolean") return <SwitchField {...base} fallback={schema.default === true} />;

  const fallback = schema.default === undefined ? undefined : asText(schema.default);
  const field = { ...base, withAsterisk: props.isRequired, placeholder: fallback };
  if (schema.type === "string" && schema.enum) {
    const options = schema.enum.map((value) => ({ value, label: value }));
    return <SelectField {...field} options={options} none={fallback ? `Default: ${fallback}` : "Default"} />;
  }
  const types = [schema.type ?? schema.anyOf?.map(({ type }) => type)].flat().sort().join();
  if (types === "string" || types === "number,string") return <TextField {...field} rows={1} />;
  if (schema.type === "number" || schema.type === "integer") return <NumberField {...field} />;
  const takesStrings = (schema.anyOf ?? [schema]).some(({ items }) => items?.type === "string");
  return takesStrings ? <LinesField {...field} placeholder="One per line" /> : <JsonField {...field} />;
}
