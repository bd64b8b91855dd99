import { Group, Text, UnstyledButton } from "@mantine/core";
import { IconChevronDown, IconChevronRight } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { can } from "../api/viewer.ts";
import type { CaseListFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { StartRun } from "../runs/start-run.tsx";
import { ActionButton, confirm, MoreMenu } from "../ui/actions.tsx";
import { Tag } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";
import { UpdateCase } from "./case-editor.tsx";

const DeleteCase = graphql(`mutation DeleteCase($id: ID!) { deleteTestCase(id: $id) }`);

type Row = CaseListFragment["nodes"][number];

export function CaseTitle({ id, name, input, turns, user, tags, enabled, mustPass }: Row): ReactNode {
  const search = useSearch();
  const isOpen = search.get("case") === id;
  const Chevron = isOpen ? IconChevronDown : IconChevronRight;
  const prompt = user ? `Simulated user: ${user.goal}` : input || turns.map((turn) => turn.input).join(" → ");
  const labels = new Set([...(enabled ? [] : ["Disabled"]), ...(mustPass ? ["Must pass"] : []), ...tags.slice(0, 3)]);
  return (
    <UnstyledButton
      w="100%"
      display="block"
      aria-expanded={isOpen}
      onClick={() => search.set({ case: isOpen ? null : id })}
    >
      <Group gap={6} wrap="nowrap" component="span">
        <Chevron size={14} style={{ flex: "none" }} />
        <Text span fw={500} truncate c={enabled ? undefined : "dimmed"}>
          {name}
        </Text>
        <Group gap={4} visibleFrom="md" component="span" flex="1 1 0" miw={0} mah={20} style={{ overflow: "hidden" }}>
          {[...labels].map((label) => (
            <Tag key={label}>{label}</Tag>
          ))}
        </Group>
      </Group>
      {prompt !== name && (
        <Text span display="block" size="xs" c="dimmed" truncate pl={20}>
          {prompt}
        </Text>
      )}
    </UnstyledButton>
  );
}

export function CaseActions({ id, name, enabled }: Row): ReactNode {
  const search = useSearch();
  const run = () => mutate(StartRun, { input: { testCaseId: id } });
  const [mayRun, mayEdit] = [can("run:write"), can("test_case:write")];
  const text = "Its past results stay in their runs.";
  const remove = () =>
    confirm({ title: `Delete ${name}?`, text, submit: "Delete case", action: () => mutate(DeleteCase, { id }) });
  return (
    <Group gap={4} wrap="nowrap">
      {mayRun && (
        <ActionButton variant="default" visibleFrom="xs" action={run}>
          Run Test
        </ActionButton>
      )}
      <MoreMenu
        of={name}
        actions={[
          mayRun && { label: "Run Test", action: run },
          mayEdit && { label: "Edit", action: () => search.set({ edit: id }) },
          mayEdit && {
            label: enabled ? "Disable" : "Enable",
            action: () => mutate(UpdateCase, { id, input: { enabled: !enabled } }),
          },
          mayEdit && { label: "Delete", danger: true, action: remove },
        ]}
      />
    </Group>
  );
}
