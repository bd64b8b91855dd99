import { Alert, Button, Center, Paper, Stack, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { type ReactNode, type SubmitEvent, useEffect, useState } from "react";
import { postAuth } from "../api/auth.ts";
import { messageOf } from "../api/errors.ts";
import type { Loading } from "../api/use-data.ts";
import { Brand } from "../shell/navigation.tsx";

/** The frame of a page for someone who is not signed in. */
export function Door({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useDocumentTitle(`${title} · Proofrun`);
  return (
    <Center component="main" mih="100dvh" p="md" bg="var(--sunken)">
      <Paper withBorder p="xl" w={400}>
        <Stack>
          <Brand />
          <Title className="verbatim">{title}</Title>
          {children}
        </Stack>
      </Paper>
    </Center>
  );
}

interface WayInProps {
  submit: string;
  isSecondary?: boolean;
  action(fields: Record<string, string>): Promise<unknown>;
  children?: ReactNode;
}

/** A plain form, which password managers can fill in, and which keeps what was typed when it is refused. */
export function WayIn({ submit, isSecondary, action, children }: WayInProps): ReactNode {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState("");
  async function send(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    setBusy(true);
    setProblem("");
    const fields = Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>;
    await action(fields).catch((error) => setProblem(messageOf(error)));
    setBusy(false);
  }
  return (
    <form onSubmit={send}>
      <Stack gap="sm">
        {children}
        <Problem>{problem}</Problem>
        <Button type="submit" size="sm" variant={isSecondary ? "default" : undefined} loading={isBusy}>
          {submit}
        </Button>
      </Stack>
    </form>
  );
}

export function Problem({ children }: { children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <Alert color="red" py="xs" className="verbatim">
      {children}
    </Alert>
  );
}

/** The reply of a sign-in route that only reads. */
export function useAuthData<Reply>(route: string, body: object = {}): Loading<Reply> {
  const [state, setState] = useState<Loading<Reply>>({});
  const asked = JSON.stringify(body);
  useEffect(() => {
    postAuth<Reply>(route, JSON.parse(asked)).then(
      (data) => setState({ data }),
      (error) => setState({ error }),
    );
  }, [route, asked]);
  return state;
}
