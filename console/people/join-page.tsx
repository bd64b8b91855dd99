import { Divider, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useLocation } from "react-router";
import { type Methods, postAuth, signInWithProvider } from "../api/auth.ts";
import { messageOf } from "../api/errors.ts";
import { followCookie } from "../api/session.ts";
import { LinkButton } from "../ui/links.tsx";
import { Placeholder } from "../ui/loaded.tsx";
import { Door, Problem, useAuthData, WayIn } from "./door.tsx";

interface Invitation {
  email: string;
  role: string;
  workspace: string;
  /** Set for someone who already has an account. */
  name: string | null;
}

/** Where an invitation's link leads. Opening it uses nothing up, so a chat app's preview does no harm. */
export function JoinPage(): ReactNode {
  const invitation = new URLSearchParams(useLocation().hash.slice(1)).get("invitation") ?? "";
  const { data, error } = useAuthData<Invitation>("invitation", { invitation });
  const provider = useAuthData<Methods>("methods").data?.provider;
  if (error) {
    return (
      <Door title="This link does not work">
        <Problem>{messageOf(error)}</Problem>
        <LinkButton to="/" size="sm" variant="default">
          Go to Proofrun
        </LinkButton>
      </Door>
    );
  }
  if (!data) return <Placeholder />;

  const { email, role, workspace, name } = data;
  const join = ({ name, password }: Record<string, string>) =>
    postAuth("join", { invitation, name, password }).then(() => followCookie("/"));
  return (
    <Door title={name ? "Choose a new password" : `Join ${workspace}`}>
      {!name && <Text c="dimmed">You have been invited, with the {role.toLowerCase()} role.</Text>}
      {provider && (
        <>
          <WayIn
            submit={`Continue with ${provider}`}
            action={() => signInWithProvider({ returnTo: "/", invitation })}
          />
          <Divider label="or" />
        </>
      )}
      <WayIn submit={name ? "Set password" : "Join"} isSecondary={!!provider} action={join}>
        <TextInput name="email" label="Email" value={email} autoComplete="username" readOnly variant="filled" />
        <TextInput name="name" label="Your name" defaultValue={name ?? ""} autoComplete="name" required />
        <TextInput
          name="password"
          type="password"
          label="Password"
          description="At least 12 characters."
          autoComplete="new-password"
          minLength={12}
          required
        />
      </WayIn>
    </Door>
  );
}
