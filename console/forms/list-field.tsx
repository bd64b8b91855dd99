import { ActionIcon, Button, Group, Input, Paper, Stack, Text } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconPlus, IconX } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { FieldProps } from "./fields.tsx";
import { type Row, useRows } from "./use-rows.ts";

interface Props<Item> extends FieldProps {
  noun: string;
  /** A new item for each button that adds one. */
  add: Record<string, Item>;
  actions?: ReactNode;
  children(path: string, item: Item): ReactNode;
}

/** An ordered list of items, each with fields of its own. */
export function ListField<Item>({ path, noun, add, actions, children, ...rest }: Props<Item>): ReactNode {
  const { rows, arrange, props } = useRows<Item>(path);
  const move = (row: Row<Item>, to: number) => arrange(rows.filter((each) => each !== row).toSpliced(to, 0, row));

  return (
    <Input.Wrapper {...rest} {...props} labelElement="div">
      <Stack gap="xs" my={6}>
        {rows.map((row, index) => {
          const name = `${noun} ${index + 1}`;
          return (
            <Paper key={row.key} withBorder p="sm" pt={6} role="group" aria-label={name}>
              <Group gap={0}>
                <Text size="xs" c="dimmed" fw={500} flex={1}>
                  {name}
                </Text>
                <ActionIcon
                  aria-label={`Move ${name} up`}
                  display={index === 0 ? "none" : undefined}
                  onClick={() => move(row, index - 1)}
                >
                  <IconArrowUp size={14} />
                </ActionIcon>
                <ActionIcon
                  aria-label={`Move ${name} down`}
                  display={index === rows.length - 1 ? "none" : undefined}
                  onClick={() => move(row, index + 1)}
                >
                  <IconArrowDown size={14} />
                </ActionIcon>
                <ActionIcon aria-label={`Remove ${name}`} onClick={() => arrange(rows.toSpliced(index, 1))}>
                  <IconX size={14} />
                </ActionIcon>
              </Group>
              <Stack gap="sm">{children(row.path, row.item)}</Stack>
            </Paper>
          );
        })}
        <Group gap="xs">
          {Object.entries(add).map(([label, item]) => (
            <Button
              key={label}
              variant="default"
              leftSection={<IconPlus size={14} />}
              onClick={() => arrange(rows, [structuredClone(item)])}
            >
              {label}
            </Button>
          ))}
          {actions}
        </Group>
      </Stack>
    </Input.Wrapper>
  );
}
