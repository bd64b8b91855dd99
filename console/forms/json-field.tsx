import { Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { messageOf } from "../api/errors.ts";
import { quoteLongIntegers, unquoteLongIntegers } from "../api/long-integers.ts";
import { type FieldProps, LAYOUT } from "./fields.tsx";
import { useField } from "./form.tsx";

/** Any JSON value, or null when empty. The browser holds the form back while the text is not JSON. */
export function JsonField({ path, ...rest }: FieldProps): ReactNode {
  const { value, set, props } = useField<unknown>(path);
  const [initial] = useState(() => (value == null ? "" : unquoteLongIntegers(JSON.stringify(value, null, 2))));
  const [syntaxError, setSyntaxError] = useState("");

  function change(input: HTMLTextAreaElement) {
    setSyntaxError("");
    try {
      set(input.value.trim() ? JSON.parse(quoteLongIntegers(input.value)) : null);
      input.setCustomValidity("");
    } catch (error) {
      input.setCustomValidity(`This is not JSON. ${messageOf(error)}`);
    }
  }

  return (
    <Textarea
      {...LAYOUT}
      {...rest}
      {...props}
      autosize
      maxRows={14}
      spellCheck={false}
      styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
      defaultValue={initial}
      error={syntaxError || props.error}
      onChange={(event) => change(event.target)}
      onBlur={(event) => setSyntaxError(event.target.validationMessage)}
    />
  );
}

/** For an object that is optional: an empty one is shown as an empty field. */
export function unlessEmpty(value: unknown): unknown {
  return Object.keys(value ?? {}).length > 0 ? value : null;
}
