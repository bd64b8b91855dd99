import { Button, Group, Kbd, Paper, Stack, Textarea } from "@mantine/core";
import { type ReactNode, useRef } from "react";
import { useKeys } from "./keys.ts";
import type { Given, Labelling } from "./labelling.ts";

interface Props {
  labelling: Labelling;
  store(passed: boolean, comment: string | null): Promise<Given>;
  skip(): void;
  /** Null where there is nothing before, and left out where there is no way back. */
  previous?: (() => void) | null;
  children?: ReactNode;
}

/** Takes a verdict by button or by key. */
export function VerdictPanel({ labelling, store, skip, previous, children }: Props): ReactNode {
  const { isReady, give, move } = labelling;
  const comment = useRef<HTMLTextAreaElement>(null);
  const decide = (passed: boolean) => () => give(() => store(passed, comment.current?.value || null));
  const forward = () => move(skip);
  const back = () => previous && move(previous);
  useKeys({ p: decide(true), f: decide(false), j: forward, k: back, c: () => comment.current?.focus() });

  return (
    <Paper withBorder p="md" pos="sticky" top={16}>
      <Stack gap="sm">
        {children}
        <Textarea
          ref={comment}
          aria-label="Comment"
          placeholder="Comment (C to write, Esc to leave)"
          autosize
          minRows={2}
          onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
        />
        <Group grow gap="xs">
          <Button
            color="green"
            variant="light"
            disabled={!isReady}
            onClick={decide(true)}
            rightSection={<Key name="P" />}
          >
            Pass
          </Button>
          <Button
            color="red"
            variant="light"
            disabled={!isReady}
            onClick={decide(false)}
            rightSection={<Key name="F" />}
          >
            Fail
          </Button>
        </Group>
        <Group grow gap="xs">
          {previous !== undefined && (
            <Button variant="default" disabled={!previous} onClick={back} rightSection={<Key name="K" />}>
              Previous
            </Button>
          )}
          <Button variant="default" onClick={forward} rightSection={<Key name="J" />}>
            Skip
          </Button>
        </Group>
      </Stack>
    </Paper>
  );
}

/** The newest verdict that was given on this page, and the way to take it back. */
export function LastVerdict({ labelling: { last, undo, isReady } }: { labelling: Labelling }): ReactNode {
  useKeys({ u: undo });
  if (!last) return null;
  return (
    <Paper withBorder px="md" py="xs" bg="var(--sunken)" role="status" aria-label="Your last verdict">
      <Group justify="space-between" align="flex-start" wrap="nowrap">
        <Stack gap={2} miw={0} py={5} className="verbatim" key={last.reviewId}>
          {last.summary}
        </Stack>
        <Button variant="default" flex="none" disabled={!isReady} onClick={undo} rightSection={<Key name="U" />}>
          Undo
        </Button>
      </Group>
    </Paper>
  );
}

export function Key({ name }: { name: string }): ReactNode {
  return (
    <Kbd size="xs" py={0} visibleFrom="sm">
      {name}
    </Kbd>
  );
}
