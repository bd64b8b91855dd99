import { Box, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useQuery } from "urql";
import { postAuth, signOut } from "../api/auth.ts";
import { followCookie } from "../api/session.ts";
import { TextField } from "../forms/fields.tsx";
import { leavePage } from "../forms/leaving.tsx";
import { graphql } from "../generated/index.ts";
import { ask, attempt, MoreMenu, notify } from "../ui/actions.tsx";

const Viewer = graphql(
  `query Viewer { viewer { name email hasPassword workspace { id name } workspaces { id name } } }`,
);

/** Who is signed in, and what a person can do with their own account. */
export function Account(): ReactNode {
  const viewer = useQuery({ query: Viewer })[0].data?.viewer;
  const others = viewer?.workspaces.filter(({ id }) => id !== viewer.workspace.id) ?? [];
  return (
    <>
      <Box flex={1} miw={0}>
        <Text fw={500} truncate>
          {viewer?.workspace.name}
        </Text>
        <Text size="xs" c="dimmed" truncate title={viewer?.email ?? undefined}>
          {viewer?.name}
        </Text>
      </Box>
      <MoreMenu
        of="your account"
        actions={[
          ...others.map(({ id, name }) => ({
            label: `Switch to ${name}`,
            action: () => leavePage(() => attempt(() => switchTo(id))),
          })),
          !!viewer?.hasPassword && { label: "Change password", action: () => changePassword(others.length > 0) },
          !!viewer?.email && {
            label: "Sign out everywhere",
            action: () => leavePage(() => attempt(() => signOut(true))),
          },
        ]}
      />
    </>
  );
}

async function switchTo(workspaceId: string): Promise<void> {
  await postAuth("workspace", { workspaceId });
  followCookie("/");
}

function changePassword(hasOtherWorkspaces: boolean): void {
  const elsewhere = "In your other workspaces, the password stays as it is until you change it there too.";
  ask({
    title: "Change password",
    text: `Your other browsers will be signed out. ${hasOtherWorkspaces ? elsewhere : ""}`,
    submit: "Change password",
    values: { currentPassword: "", password: "" },
    fields: (
      <>
        <TextField path="currentPassword" type="password" label="Current password" withAsterisk />
        <TextField
          path="password"
          type="password"
          label="New password"
          description="At least 12 characters."
          withAsterisk
        />
      </>
    ),
    action: (input) => postAuth("password", input).then(() => notify("Your password has been changed.")),
  });
}
