import { Button, Group, Input, SegmentedControl, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useField } from "../forms/form.tsx";
import type { Role } from "../generated/graphql.ts";
import { words } from "../ui/format.ts";

/** Chooses the form's `scopes`. It stays away while the form has a `role`. */
export function ScopesField({ scopes }: { scopes: string[] }): ReactNode {
  const { value: chosen, set, props } = useField<string[]>("scopes");
  if (useField<Role | null>("role").value) return null;
  const byResource = Object.entries(Object.groupBy(scopes, (scope) => scope.replace(/:.*/, "")));
  return (
    <Input.Wrapper
      label="Scopes"
      labelElement="div"
      description="Writing includes reading. The console needs to read everything but tokens and webhooks."
      withAsterisk
      {...props}
    >
      <Stack gap={4} my={6}>
        <Group gap="xs" mb={4}>
          {["read", "write"].map((level) => (
            <Button key={level} variant="default" onClick={() => set(scopes.filter((scope) => scope.endsWith(level)))}>
              {words(level)} everything
            </Button>
          ))}
        </Group>
        {byResource.map(([resource, own = []]) => (
          <Group key={resource} justify="space-between">
            <Text>{words(resource)}</Text>
            <SegmentedControl
              size="xs"
              aria-label={words(resource)}
              data={[
                { value: "none", label: "None" },
                ...own.map((value) => ({ value, label: words(value.replace(/.*:/, "")) })),
              ]}
              value={own.find((scope) => chosen.includes(scope)) ?? "none"}
              onChange={(picked) =>
                set(scopes.filter((scope) => (own.includes(scope) ? scope === picked : chosen.includes(scope))))
              }
            />
          </Group>
        ))}
      </Stack>
    </Input.Wrapper>
  );
}
