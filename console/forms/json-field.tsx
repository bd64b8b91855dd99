import { Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { messageOf } from "../api/errors.ts";
import { quoteLongIntegers, unquoteLongIntegers } from "../api/long-integers.ts";
import { type FieldProps, LAYOUT } from "./fields.tsx";
import { useField } from "./form.tsx";

/** Marks text that is not JSON yet. It stays among the form's values, so it counts as a change and outlives its field. */
const UNFINISHED = "\ufdd1";

/** Any JSON value, or null when empty. The browser holds the form back while the text is not JSON. */
export function JsonField({ path, ...rest }: FieldProps): ReactNode {
  const { value, set, props } = useField<unknown>(path);
  const [text, setText] = useState(() => textOf(value));
  const { problem } = read(text);

  function change(next: string) {
    setText(next);
    set(read(next).value);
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
      ref={(input) => input?.setCustomValidity(problem)}
      value={text}
      // At once, since a message that appeared on leaving the field would move whatever is being clicked.
      error={problem || props.error}
      onChange={(event) => change(event.target.value)}
    />
  );
}

function textOf(value: unknown): string {
  if (typeof value === "string" && value.startsWith(UNFINISHED)) return value.slice(1);
  return value == null ? "" : unquoteLongIntegers(JSON.stringify(value, null, 2));
}

function read(text: string): { value: unknown; problem: string } {
  try {
    return { value: text.trim() ? JSON.parse(quoteLongIntegers(text)) : null, problem: "" };
  } catch (error) {
    return { value: UNFINISHED + text, problem: `This is not JSON. ${messageOf(error)}` };
  }
}

/** For an object that is optional: an empty one is shown as an empty field. */
export function unlessEmpty(value: unknown): unknown {
  return Object.keys(value ?? {}).length > 0 ? value : null;
}
