import type { FieldMap, InputFieldBuilder, InputFieldMap, InputType, OutputType } from "@pothos/core";
import { builder, type Context, type Types } from "./builder.ts";

/** An object type, and the input type that has the same fields. */
export interface Mirrored {
  output: OutputType<Types>;
  input: InputType<Types>;
}

/** A field that is read as it was written. */
export interface FieldType {
  of: "String" | "Int" | "Boolean" | "ID" | "JSON" | Mirrored;
  list?: boolean;
  /** Whether it can be null when read. */
  nullable?: boolean;
  /** Whether it must be given when written. */
  required?: boolean;
}

/** Declares `name` and `nameInput` from one table, so that the two cannot drift apart. */
export function mirroredType<Field extends string>(
  name: string,
  description: string,
  about: Record<Field, string>,
  types: Record<NoInfer<Field>, FieldType>,
): Mirrored {
  return {
    output: builder
      .objectRef<Partial<Record<Field, unknown>>>(name)
      .implement({ description, fields: (t) => outputFields(t, about, types, (value, field) => value[field]) }),
    input: builder.inputType(`${name}Input`, { description, fields: (t) => inputFields(t, about, types) }),
  };
}

export function outputFields<Parent, Field extends string>(
  t: PothosSchemaTypes.ObjectFieldBuilder<Types, Parent>,
  about: Record<NoInfer<Field>, string>,
  types: Record<Field, FieldType>,
  resolve: (parent: Parent, field: NoInfer<Field>, context: Context) => unknown,
): FieldMap {
  return mapFields(types, (field, { of, list, nullable }) => {
    const type = typeof of === "string" ? of : of.output;
    // Pothos checks a resolver against a type that it knows when compiling, and this one comes from the table.
    return t.field({
      type: (list ? [type] : type) as "JSON",
      nullable,
      description: about[field],
      resolve: (parent: Parent, _: object, context: Context) => resolve(parent, field, context),
    });
  });
}

export function inputFields<Field extends string>(
  t: InputFieldBuilder<Types, "InputObject">,
  about: Record<NoInfer<Field>, string>,
  types: Record<Field, FieldType>,
): InputFieldMap {
  return mapFields(types, (field, { of, list, required }) => {
    const type = typeof of === "string" ? of : of.input;
    return t.field({ type: list ? [type] : type, required, description: about[field] });
  });
}

function mapFields<Field extends string, Ref>(
  types: Record<Field, FieldType>,
  refOf: (field: Field, type: FieldType) => Ref,
): Record<string, Ref> {
  return Object.fromEntries((Object.keys(types) as Field[]).map((field) => [field, refOf(field, types[field])]));
}
