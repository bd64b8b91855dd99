import { TagsInput } from "@mantine/core";
import type { ReactNode } from "react";
import { LAYOUT } from "../forms/fields.tsx";
import { JsonField } from "../forms/json-field.tsx";
import { useRows } from "../forms/use-rows.ts";
import type { ExpectedToolCallInput } from "../generated/graphql.ts";
import { Disclosure } from "../ui/labelled.tsx";

/** The calls that a case or a turn expects. */
export function ToolPicker({ path, tools }: { path: string; tools: string[] }): ReactNode {
  const { rows, arrange, props } = useRows<ExpectedToolCallInput>(path);
  // The numbers tell apart two calls of one tool, so the one that was removed is known.
  const tags = rows.map(({ item }, index) => `${index + 1}. ${item.name}`);
  function change(next: string[]) {
    const kept = rows.filter((_, index) => next.includes(tags[index] ?? ""));
    const added = next.filter((tag) => !tags.includes(tag)).map((name) => ({ name }));
    arrange(kept, added);
  }
  return (
    <>
      <TagsInput
        {...LAYOUT}
        {...props}
        label="Expected tool calls (optional)"
        placeholder="Pick a tool, or type a name"
        description="In order, for ToolCorrectness. Leave it empty to judge only the answer."
        data={[...new Set(tools)]}
        value={tags}
        onChange={change}
      />
      {rows.length > 0 && (
        <Disclosure label="Expected arguments">
          {rows.map(({ key, path }, index) => (
            <JsonField key={key} path={`${path}.arguments`} label={tags[index] ?? ""} placeholder="Any arguments" />
          ))}
        </Disclosure>
      )}
    </>
  );
}
