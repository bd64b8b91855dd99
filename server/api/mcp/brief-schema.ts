/** The parts of a JSON Schema that `briefSchema` looks into. */
export interface Schema {
  type?: string | string[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  items?: Schema;
  additionalProperties?: Schema | boolean;
  [keyword: string]: unknown;
}

/** Limits that a model never comes near. The operation still checks them, and names the one that was broken. */
const LEFT_TO_THE_SERVER = ["minLength", "maxLength", "maxItems", "pattern", "propertyNames"];

/** The same schema in fewer bytes, since a tool list is read into a model's context. It accepts all that the original does. */
export function briefSchema({ anyOf, properties, items, additionalProperties, ...own }: Schema): Schema {
  const brief: Schema = Object.fromEntries(Object.entries(own).filter(([key]) => !LEFT_TO_THE_SERVER.includes(key)));
  if (properties) {
    brief.properties = Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, briefSchema(each)]));
  }
  if (items) brief.items = briefSchema(items);
  if (typeof additionalProperties === "object") brief.additionalProperties = briefSchema(additionalProperties);
  return anyOf ? { ...brief, ...merged(anyOf.map(briefSchema)) } : brief;
}

/** Keywords such as `items` apply to one type only, so choices of different types can be one schema with a list of types. */
function merged(choices: Schema[]): Schema {
  const types = choices.flatMap(({ type }) => type ?? []);
  const distinct = [...new Set(types)];
  const isMergeable =
    choices.every((choice) => choice.type && !choice.enum && !("const" in choice)) &&
    distinct.every((type) => type === "null" || types.indexOf(type) === types.lastIndexOf(type));
  return isMergeable ? Object.assign({}, ...choices, { type: distinct }) : { anyOf: choices };
}

/** Leaves out each description that `other` has in the same place. */
export function withoutRepeats(schema: Schema, other: Schema | undefined): Schema {
  const { description, properties, items, anyOf } = schema;
  const fields = Object.entries(properties ?? {}).map(([name, each]) => [
    name,
    withoutRepeats(each, other?.properties?.[name]),
  ]);
  return {
    ...schema,
    description: description === other?.description ? undefined : description,
    properties: properties && Object.fromEntries(fields),
    items: items && withoutRepeats(items, other?.items),
    anyOf: anyOf?.map((choice, index) => withoutRepeats(choice, other?.anyOf?.[index])),
  };
}
