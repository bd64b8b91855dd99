import { Code, Divider, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { useLocation } from "react-router";
import { type Methods, postAuth, signInWithProvider } from "../api/auth.ts";
import { messageOf } from "../api/errors.ts";
import { access, followCookie, linkProblem, signInWithToken, token } from "../api/session.ts";
import { useStore } from "../api/store.ts";
import { Disclosure } from "../ui/labelled.tsx";
import { Placeholder } from "../ui/loaded.tsx";
import { Door, Problem, useAuthData, WayIn } from "./door.tsx";

const ENDED =
  token === null
    ? "Your session has ended. Sign in again."
    : "The server does not accept that token. It may have been revoked or have expired.";

/** It stands in for whichever page was asked for, and leads back to that. */
export function SignIn(): ReactNode {
  const { data: methods, error } = useAuthData<Methods>("methods");
  const { pathname, search } = useLocation();
  const returnTo = pathname === "/sign-in" ? "/" : pathname + search;
  const hasEnded = useStore(access) === "ENDED";
  const problem = useStore(linkProblem) || methods?.problem || (error && messageOf(error)) || (hasEnded && ENDED);
  if (!methods && !error) return <Placeholder />;

  const byToken = (submit: string) => (
    <WayIn submit={submit} action={({ token = "" }) => signInWithToken(token.trim(), returnTo)}>
      <Text c="dimmed">
        Open the link that <Code>proofrun serve</Code> prints when it starts, or paste a token.
      </Text>
      <TextInput name="token" type="password" label="Token" autoComplete="off" required />
    </WayIn>
  );
  return (
    <Door title="Sign in">
      <Problem>{problem}</Problem>
      {methods?.provider && (
        <WayIn submit={`Continue with ${methods.provider}`} action={() => signInWithProvider({ returnTo })} />
      )}
      {methods?.provider && methods.password && <Divider label="or" />}
      {methods?.password && (
        <WayIn
          submit="Sign in"
          isSecondary={!!methods.provider}
          action={(fields) => postAuth("sign-in", fields).then(() => followCookie(returnTo))}
        >
          <TextInput name="email" inputMode="email" label="Email" autoComplete="username" required />
          <TextInput name="password" type="password" label="Password" autoComplete="current-password" required />
          <Text size="xs" c="dimmed">
            If you have forgotten your password, ask an admin for a new link.
          </Text>
        </WayIn>
      )}
      {methods?.provider || methods?.password ? (
        <Disclosure label="Use a token">{byToken("Sign in with the token")}</Disclosure>
      ) : (
        byToken("Sign in")
      )}
    </Door>
  );
}
