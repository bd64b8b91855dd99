import { Button, Paper, Skeleton, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { refresh } from "../api/client.ts";
import { codeOf, messageOf } from "../api/errors.ts";
import type { Loading } from "../api/use-data.ts";

/** What trying again would not change. */
const REFUSALS: Record<string, string> = { NOT_FOUND: "Not found", FORBIDDEN: "You do not have access to this" };

/** Shows a query's data, or that it is loading, or why it could not be loaded. */
export function Loaded<Data>({ from, children }: { from: Loading<Data>; children(data: Data): ReactNode }): ReactNode {
  if (from.data) return children(from.data);
  if (!from.error) return <Placeholder />;
  const refusal = REFUSALS[String(codeOf(from.error))];
  return (
    <div role="alert">
      <Empty title={refusal ?? "This could not be loaded"} hint={messageOf(from.error)}>
        {!refusal && (
          <Button variant="default" onClick={refresh}>
            Try again
          </Button>
        )}
      </Empty>
    </div>
  );
}

export function Placeholder(): ReactNode {
  return (
    <Stack gap="xs" role="status" aria-label="Loading" aria-busy>
      <Skeleton height={28} width="40%" />
      <Skeleton height={96} />
    </Stack>
  );
}

/** Says that there is nothing here. Its children are the way forward. */
export function Empty({ title, hint, children }: { title: string; hint?: string; children?: ReactNode }): ReactNode {
  return (
    <Paper withBorder px="md" py={40} bg="var(--sunken)">
      <Stack align="center" gap={6} ta="center">
        <Text fw={600} size="md">
          {title}
        </Text>
        {hint && (
          <Text c="dimmed" maw={460}>
            {hint}
          </Text>
        )}
        {children && <div style={{ marginTop: 8, maxWidth: "100%" }}>{children}</div>}
      </Stack>
    </Paper>
  );
}
