import { Alert, Badge, Button, Checkbox, Group, Paper, Stack, Text } from "@mantine/core";
import { type ReactNode, useRef, useState } from "react";
import { mutate } from "../api/client.ts";
import type { Owner } from "../cases/owner.ts";
import { useLeaveGuard } from "../forms/leaving.tsx";
import type { DraftCasesMutation } from "../generated/graphql.ts";
import { ActionButton, notify } from "../ui/actions.tsx";
import { count, words } from "../ui/format.ts";
import { describeImport } from "./import-preview.tsx";
import { ImportCases } from "./use-import.ts";

type Props = DraftCasesMutation["generation"] & { owner: Owner; onClose(): void };

/** Each drafted case beside the passage that it quotes. Only those that stay ticked are stored. */
export function DraftReview({ cases, model, warnings, owner, onClose }: Props): ReactNode {
  const [keys, setKeys] = useState(cases.map(({ content }) => content.key));
  const isSettled = useRef(false);
  useLeaveGuard(() => !isSettled.current);

  function leave() {
    isSettled.current = true;
    onClose();
  }

  async function add() {
    const text = cases.flatMap(({ content, yaml }) => (keys.includes(content.key) ? yaml : [])).join("");
    const { report } = await mutate(ImportCases, { input: { ...owner, fileName: "drafted.yaml", text } });
    notify(`Added ${describeImport(report)}.`);
    leave();
  }

  return (
    <Stack>
      <Text>
        The model {model} wrote these cases. Check each against its passage. Those that you add are tagged
        model-written.
      </Text>
      {warnings.length > 0 && (
        <Alert color="yellow" className="verbatim">
          {warnings.join("\n")}
        </Alert>
      )}
      <Checkbox.Group value={keys} onChange={setKeys} aria-label="Cases to add">
        <Stack gap="xs">
          {cases.map(({ kind, document, line, quote, content }) => (
            <Paper key={content.key} withBorder p="sm">
              <Group justify="space-between" wrap="nowrap" mb="xs">
                <Checkbox value={content.key} label={content.name} fw={600} />
                <Badge color="gray" flex="none">
                  {words(kind)}
                </Badge>
              </Group>
              <Stack gap={6}>
                <Passage title="The user says">{content.input}</Passage>
                <Passage title="Rubric">{content.rubric}</Passage>
                <Passage title={`${document}, line ${line}`}>{quote}</Passage>
              </Stack>
            </Paper>
          ))}
        </Stack>
      </Checkbox.Group>
      <Group justify="flex-end" gap="xs" className="form-actions">
        <Button variant="default" onClick={leave}>
          Discard
        </Button>
        <ActionButton disabled={keys.length === 0} action={add}>
          Add {count(keys.length, "case")}
        </ActionButton>
      </Group>
    </Stack>
  );
}

function Passage({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <Text size="xs" c="dimmed">
        {title}
      </Text>
      <Text className="verbatim">{children}</Text>
    </div>
  );
}
