import { Alert, Button, Group } from "@mantine/core";
import { type ReactNode, useEffect, useState } from "react";
import { refresh } from "../api/client.ts";
import { codeOf, issuesOf } from "../api/errors.ts";
import { changesOf, hasChanged } from "./changes.ts";
import { Form, type FormProps, useValues } from "./form.tsx";

type Props<Values extends Record<string, unknown>, Input> = Omit<FormProps<Values>, "form" | "onSubmit" | "notice"> & {
  /** What the server holds now, with the token that was read with it. Keep both fresh, as `useData` does. */
  stored: Values;
  editToken: string;
  /** The whole input that these values stand for. */
  inputOf(values: Values): Input;
  save(changes: Partial<Input> & { editToken: string }, values: Values): Promise<unknown>;
};

/**
 * A form for something that others can edit too. It follows their saves until it is touched, and sends only what was
 * changed in it. The server refuses a change to a field that they changed meanwhile, and the user chooses whose stands.
 */
export function EditForm<Values extends Record<string, unknown>, Input extends object>({
  stored,
  editToken,
  inputOf,
  save,
  ...rest
}: Props<Values, Input>): ReactNode {
  const form = useValues(stored);
  const [opened, setOpened] = useState({ editToken, times: 0 });
  const [clashing, setClashing] = useState<string[]>([]);
  const isOutdated = editToken !== opened.editToken;

  /** Starts again from what is stored, keeping the user's changes to all fields but these. */
  function reopen(dropped: string[]) {
    const own = Object.entries(changesOf(form.getInitialValues(), form.getValues()));
    form.setInitialValues(stored);
    form.reset();
    form.setValues(Object.fromEntries(own.filter(([field]) => !dropped.includes(field))) as Partial<Values>);
    setOpened({ editToken, times: opened.times + 1 });
    setClashing([]);
  }

  useEffect(() => {
    if (isOutdated && !form.submitting && !hasChanged(form.getInitialValues(), form.getValues())) reopen([]);
  });

  async function submit(values: Values) {
    const changes = changesOf(inputOf(form.getInitialValues()), inputOf(values));
    setClashing([]);
    await save({ ...changes, editToken: opened.editToken }, values).catch((error) => {
      if (codeOf(error) === "CONFLICT") setClashing(issuesOf(error).flatMap(({ field }) => field || []));
      refresh();
      throw error;
    });
  }

  const notice = clashing.length > 0 && isOutdated && (
    <Alert color="yellow" title="Someone else saved first">
      Nothing of yours was saved. Choose whose version stands where you both made a change, look it over, and save
      again.
      <Group gap="xs" mt="xs">
        {clashing.some((field) => field in form.values) && (
          <Button variant="default" onClick={() => reopen(clashing)}>
            Take theirs
          </Button>
        )}
        <Button variant="default" onClick={() => reopen([])}>
          Keep mine
        </Button>
      </Group>
    </Alert>
  );
  // The key has fields that hold text of their own, such as JSON, read their values again.
  return <Form key={opened.times} {...rest} form={form} onSubmit={submit} notice={notice} />;
}
