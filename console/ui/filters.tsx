import { SegmentedControl, Select, TextInput } from "@mantine/core";
import { useDebouncedCallback, useDidUpdate } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { count } from "./format.ts";
import { useSearch } from "./use-search.ts";

/** Sets one of the URL's parameters, once typing pauses. */
export function TextFilter({ param, label, width = 220 }: { param: string; label: string; width?: number }): ReactNode {
  const search = useSearch();
  const apply = useDebouncedCallback((text: string) => search.filter({ [param]: text.trim() }), 250);
  const applied = search.get(param) ?? "";
  const [typed, setTyped] = useState(applied);
  // A link or Back can change the parameter too.
  useDidUpdate(() => {
    if (!apply.isPending() && applied !== typed.trim()) setTyped(applied);
  }, [applied]);
  return (
    <TextInput
      type="search"
      size="xs"
      w={width}
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={14} />}
      value={typed}
      onChange={({ target }) => {
        setTyped(target.value);
        apply(target.value);
      }}
    />
  );
}

interface ChoiceProps {
  param: string;
  label: string;
  /** The name of the choice that filters nothing out. */
  all: string;
  options: { value: string; label: string }[];
}

export function ChoiceFilter({ param, label, all, options }: ChoiceProps): ReactNode {
  const search = useSearch();
  return (
    <Select
      size="xs"
      w={160}
      aria-label={label}
      allowDeselect={false}
      data={[{ value: "", label: all }, ...options]}
      value={search.get(param) ?? ""}
      onChange={(value) => search.filter({ [param]: value })}
    />
  );
}

interface CountProps {
  label: string;
  value: string;
  choices: { value: string; label: string; amount: number }[];
}

/** Sets the URL's `show` to one of a few groups. Empty ones are left out, after the first two. */
export function CountFilter({ label, value, choices }: CountProps): ReactNode {
  const search = useSearch();
  const data = choices
    .filter((choice, index) => index < 2 || choice.amount > 0 || choice.value === value)
    .map(({ value, label, amount }) => ({ value, label: `${label} ${count(amount)}` }));
  return (
    <SegmentedControl
      size="xs"
      maw="100%"
      style={{ overflowX: "auto" }}
      aria-label={label}
      data={data}
      value={value}
      onChange={(show) => search.filter({ show })}
    />
  );
}
