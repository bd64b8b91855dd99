import { Alert, Button, Drawer, Group, MultiSelect, Select, Stack, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { Owner } from "../cases/owner.ts";
import { FieldRow } from "../forms/fields.tsx";
import { useMetrics } from "../metrics/use-metrics.ts";
import { attempt, notify } from "../ui/actions.tsx";
import { count } from "../ui/format.ts";
import { useSearch } from "../ui/use-search.ts";
import { inDrawerTerms } from "./advice.ts";
import { FileChooser } from "./file-chooser.tsx";
import { describeImport, ImportPreview, Mapping } from "./import-preview.tsx";
import { useImport } from "./use-import.ts";

const QUALITIES = [
  { value: "GOOD", label: "Good: expect them" },
  { value: "BAD", label: "Bad: keep them as what went wrong" },
] as const;

/** Open while the URL has `import`. */
export function ImportDrawer({ owner }: { owner: Owner }): ReactNode {
  const search = useSearch();
  const close = () => search.set({ import: null });
  return (
    search.get("import") && (
      <Drawer opened onClose={close} closeOnClickOutside={false} title="Import test cases">
        <ImportSteps owner={owner} onClose={close} />
      </Drawer>
    )
  );
}

function ImportSteps({ owner, onClose }: { owner: Owner; onClose(): void }): ReactNode {
  const { input, preview, mapping, problems, canRetry, isBusy, choose, adjust, remap, store } = useImport(owner);
  const metrics = useMetrics().map(({ name }) => name);

  async function finish() {
    const stored = await store();
    if (!stored) return;
    notify(`Imported ${describeImport(stored)}.`);
    onClose();
  }

  return (
    <Stack>
      <FileChooser
        label="File"
        description="CSV, TSV, Excel, JSON, JSON Lines or YAML. Chat logs and the files of promptfoo, DeepEval, Ragas, ADK, LangSmith and Langfuse are read as they are."
        chosen={input?.fileName}
        onChoose={([file]) => file && attempt(() => choose(file))}
      />
      {input && (
        <FieldRow>
          <MultiSelect
            label="Metrics for cases that name none"
            placeholder="The default"
            data={metrics}
            value={input.defaultMetrics ?? []}
            onChange={(defaultMetrics) => adjust({ defaultMetrics })}
          />
          {(input.answers || preview?.warnings.some((warning) => warning.includes("--answers"))) && (
            <Select
              label="The answers in the log are"
              placeholder="Choose"
              data={QUALITIES}
              value={input.answers ?? null}
              onChange={(answers) => adjust({ answers })}
            />
          )}
          {/\.xlsx$/i.test(input.fileName) && (
            <TextInput
              key={input.fileName}
              defaultValue={input.sheet ?? ""}
              label="Sheet"
              placeholder="The first"
              onBlur={({ target }) => target.value !== (input.sheet ?? "") && adjust({ sheet: target.value || null })}
            />
          )}
        </FieldRow>
      )}
      {problems && (
        <Alert color="red" title="Nothing can be imported yet" className="verbatim">
          {inDrawerTerms(problems)}
          {canRetry && (
            <Button variant="default" size="xs" display="block" mt="xs" onClick={() => adjust({})}>
              Try again
            </Button>
          )}
        </Alert>
      )}
      {mapping.length > 0 && <Mapping mapping={mapping} onChange={remap} />}
      {preview && <ImportPreview {...preview} />}
      <Group justify="flex-end" gap="xs" className="form-actions">
        <Button variant="default" onClick={onClose}>
          Cancel
        </Button>
        <Button disabled={!preview} loading={isBusy} onClick={finish}>
          Import {preview && count(preview.total, "case")}
        </Button>
      </Group>
    </Stack>
  );
}
