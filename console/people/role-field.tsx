import { Radio, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { can, type Scope } from "../api/viewer.ts";
import { useField } from "../forms/form.tsx";
import { graphql } from "../generated/index.ts";
import { words } from "../ui/format.ts";

const Roles = graphql(`query Roles { roles { role description scopes } }`);

/** Chooses the form's `role`. With `none`, that is the label of a choice whose value is null. */
export function RoleField({ none }: { none?: string }): ReactNode {
  const { value, set, props } = useField<string | null>("role");
  const roles = useData(Roles, {}).data?.roles ?? [];
  return (
    <Radio.Group label="Role" withAsterisk value={value ?? ""} onChange={(role) => set(role || null)} {...props}>
      <Stack gap="xs" my={6}>
        {roles.map(({ role, description, scopes }) => (
          <Radio
            key={role}
            value={role}
            label={words(role)}
            description={description}
            disabled={!can(...(scopes as Scope[]))}
          />
        ))}
        {none && <Radio value="" label={none} />}
      </Stack>
    </Radio.Group>
  );
}
