import { Button, Chip, Group, Input, Paper, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { type FieldProps, NumberField, TextField } from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";
import { useRows } from "../forms/use-rows.ts";
import type { MetricChoiceInput } from "../generated/graphql.ts";
import { Tag } from "../ui/status.tsx";
import { OptionFields } from "./option-fields.tsx";
import { type Metric, useMetrics } from "./use-metrics.ts";

/** A toggle for each installed metric, and the threshold and options of those that are on. */
export function MetricsField({ path, ...rest }: FieldProps): ReactNode {
  const { rows, arrange, props } = useRows<MetricChoiceInput>(path);
  const chosen = [...new Set(rows.map(({ item }) => item.name))];
  const metrics = useMetrics();
  const metricOf = (name: string) => metrics.find((metric) => metric.name === name);
  // A chosen plugin that is no longer installed keeps its toggle, so that it can be turned off.
  const names = new Set([...metrics.map(({ name }) => name), ...chosen]);
  function choose(picked: string[]) {
    const kept = rows.filter(({ item }) => picked.includes(item.name));
    arrange(kept, picked.filter((name) => !chosen.includes(name)).map(newChoice));
  }

  return (
    <Input.Wrapper
      {...rest}
      {...props}
      labelElement="div"
      inputWrapperOrder={["label", "description", "error", "input"]}
    >
      <Stack gap="xs" mt={6}>
        <Chip.Group multiple value={chosen} onChange={choose}>
          <Group gap={6}>
            {[...names].map((name) => (
              <Chip
                key={name}
                value={name}
                size="xs"
                radius="sm"
                variant="outline"
                wrapperProps={{ title: metricOf(name)?.description }}
              >
                {name}
              </Chip>
            ))}
          </Group>
        </Chip.Group>
        {rows.map(({ key, path, item }, index) => (
          <ChoiceFields
            key={key}
            path={path}
            metric={metricOf(item.name)}
            isRepeated={rows.filter((row) => row.item.name === item.name).length > 1}
            onRepeat={() => arrange(rows, [newChoice(item.name)])}
            onRemove={() => arrange(rows.toSpliced(index, 1))}
          />
        ))}
      </Stack>
    </Input.Wrapper>
  );
}

function newChoice(name: string): MetricChoiceInput {
  return { name, options: {} };
}

interface ChoiceProps {
  path: string;
  metric: Metric | undefined;
  isRepeated: boolean;
  onRepeat(): void;
  onRemove(): void;
}

function ChoiceFields({ path, metric, isRepeated, onRepeat, onRemove }: ChoiceProps): ReactNode {
  const { value, props } = useField<MetricChoiceInput>(path);
  const { name } = value;
  return (
    <Paper withBorder p="sm" role="group" aria-label={name}>
      <Input.Wrapper {...props}>
        <Group align="flex-start" gap="xs">
          <Stack gap={2} flex="1 1 160px">
            <Text fw={600} component="div">
              {name} {metric?.builtIn === false && <Tag>Plugin</Tag>}
            </Text>
            <Text size="xs" c="dimmed">
              {metric?.description}
            </Text>
            <Group gap={4} ml={-8}>
              <Button variant="subtle" size="compact-xs" onClick={onRepeat}>
                Use again
              </Button>
              {isRepeated && (
                <Button variant="subtle" size="compact-xs" onClick={onRemove}>
                  Remove
                </Button>
              )}
            </Group>
          </Stack>
          <TextField
            path={`${path}.label`}
            label="Label"
            size="xs"
            w={130}
            placeholder={isRepeated ? "To tell them apart" : "None"}
          />
          <NumberField
            path={`${path}.threshold`}
            label="Threshold"
            size="xs"
            w={130}
            placeholder={metric && `Default: ${metric.defaultThreshold}`}
          />
        </Group>
        <OptionFields path={`${path}.options`} schema={metric?.optionsSchema} />
      </Input.Wrapper>
    </Paper>
  );
}
