import { Textarea } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { type FieldProps, LAYOUT, TextField } from "./fields.tsx";
import { useField } from "./form.tsx";
import { ListField } from "./list-field.tsx";

/** A list of strings, one on each line. Where one has several lines of its own, each gets a field, so none is split. */
export function LinesField({ path, ...rest }: FieldProps): ReactNode {
  const { value, set, props } = useField<string[] | string | null | undefined>(path);
  const [initial] = useState(value ?? []);
  const texts = [initial].flat();
  if (texts.some((text) => /[\r\n]/.test(text))) {
    const label = rest.label.replace("one per line, ", "");
    if (typeof initial === "string")
      return <TextField path={path} label={label} description={rest.description} rows={2} />;
    return (
      <ListField path={path} label={label} description={rest.description} noun="Passage" add={{ "Add passage": "" }}>
        {(path) => <TextField path={path} label="Text" rows={1} withAsterisk />}
      </ListField>
    );
  }
  return (
    <Textarea
      {...LAYOUT}
      {...rest}
      {...props}
      autosize
      minRows={2}
      maxRows={12}
      defaultValue={texts.join("\n")}
      onChange={({ target }) => set(target.value.split("\n").filter((line) => line.trim()))}
    />
  );
}
