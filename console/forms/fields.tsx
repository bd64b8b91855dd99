import {
  MultiSelect,
  NumberInput,
  type NumberInputProps,
  Select,
  SimpleGrid,
  Switch,
  TagsInput,
  Textarea,
  TextInput,
  type TextInputProps,
} from "@mantine/core";
import { type ReactNode, useState } from "react";
import { words } from "../ui/format.ts";
import { useField } from "./form.tsx";

export interface FieldProps {
  path: string;
  label: string;
  description?: ReactNode;
  placeholder?: string;
  withAsterisk?: boolean;
}

export interface Option {
  value: string;
  label: string;
}

/** Below the input, so that inputs side by side stay level. */
export const LAYOUT: Pick<TextInputProps, "inputWrapperOrder"> = {
  inputWrapperOrder: ["label", "input", "error", "description"],
};

export function enumOptions(values: readonly string[]): Option[] {
  return values.map((value) => ({ value, label: words(value) }));
}

/** Fields side by side, where there is room. */
export function FieldRow({ children, cols = 2 }: { children: ReactNode; cols?: number }): ReactNode {
  return <SimpleGrid cols={{ base: 1, xs: cols }}>{children}</SimpleGrid>;
}

/** With `rows` it takes several lines. Left empty, it is null unless it is required. */
export function TextField({
  path,
  rows,
  ...rest
}: FieldProps & { rows?: number; type?: "password"; size?: "xs"; w?: number }): ReactNode {
  const { value, set, props } = useField<string | null | undefined>(path);
  const shared = {
    ...LAYOUT,
    ...rest,
    ...props,
    // A dialog opens with its first text field focused.
    "data-autofocus": true,
    value: value ?? "",
    autoComplete: rest.type === "password" ? "new-password" : "off",
    onChange: ({ target }: { target: { value: string } }) => set(target.value || (rest.withAsterisk ? "" : null)),
  };
  return rows ? <Textarea {...shared} autosize minRows={rows} maxRows={16} /> : <TextInput {...shared} />;
}

export function NumberField({
  path,
  ...rest
}: FieldProps & Pick<NumberInputProps, "allowDecimal" | "w" | "size">): ReactNode {
  const { value, set, props } = useField<number | null | undefined>(path);
  // Kept apart from the value, since "0." and "0.70" are steps on the way to a number.
  const [typed, setTyped] = useState<string | number>(value ?? "");
  function change(next: string | number) {
    setTyped(next);
    const number = Number.parseFloat(String(next));
    set(Number.isNaN(number) ? null : number);
  }
  return <NumberInput {...LAYOUT} {...rest} {...props} hideControls value={typed} onChange={change} />;
}

/** With `none`, that is the label of a choice whose value is null. */
export function SelectField({
  path,
  options,
  none,
  onReplace,
  ...rest
}: FieldProps & { options: Option[]; none?: string; onReplace?(old: string): void }): ReactNode {
  const { value, set, props } = useField<string | null | undefined>(path);
  return (
    <Select
      {...LAYOUT}
      {...rest}
      {...props}
      searchable={options.length > 8}
      allowDeselect={false}
      nothingFoundMessage="Nothing to choose"
      data={none ? [{ value: "", label: none }, ...options] : options}
      value={value || (none ? "" : null)}
      onChange={(next) => {
        set(next || null);
        if (value && value !== next) onReplace?.(value);
      }}
    />
  );
}

export function MultiSelectField({ path, options, ...rest }: FieldProps & { options: Option[] | string[] }): ReactNode {
  const { value, set, props } = useField<string[]>(path);
  return <MultiSelect {...LAYOUT} {...rest} {...props} hidePickedOptions data={options} value={value} onChange={set} />;
}

export function TagsField({ path, ...rest }: FieldProps): ReactNode {
  const { value, set, props } = useField<string[] | null | undefined>(path);
  return <TagsInput {...LAYOUT} {...rest} {...props} value={value ?? []} onChange={set} />;
}

export function SwitchField({ path, fallback = false, ...rest }: FieldProps & { fallback?: boolean }): ReactNode {
  const { value, set, props } = useField<boolean | null | undefined>(path);
  return <Switch {...rest} {...props} checked={value ?? fallback} onChange={(event) => set(event.target.checked)} />;
}
