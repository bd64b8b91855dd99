import type { InputFieldBuilder, InputFieldMap } from "@pothos/core";
import type { Types } from "./builder.ts";

/** For the input of an update whose type is given an `editToken` in `schema/edit-tokens.ts`. */
export function editTokenField(t: InputFieldBuilder<Types, "InputObject">): InputFieldMap {
  const description =
    "The `editToken` that you read. The update is refused with CONFLICT if a field that it gives has changed since.";
  return { editToken: t.string({ description }) };
}
