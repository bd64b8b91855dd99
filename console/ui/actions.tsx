import { ActionIcon, Button, type ButtonProps, Menu, Text } from "@mantine/core";
import { useDidUpdate } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { IconDots } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { NavigationType, useLocation, useNavigationType } from "react-router";
import { messageOf } from "../api/errors.ts";
import { createStore, useStore } from "../api/store.ts";
import { hasChanged } from "../forms/changes.ts";
import { Form, useValues } from "../forms/form.tsx";
import { askToDiscard } from "../forms/leaving.tsx";
import { OpenModal } from "./open-modal.tsx";

export function notify(message: string): void {
  notifications.show({ message });
}

/** Does something outside a form, and says so if it fails. */
export async function attempt(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    notifications.show({ color: "red", title: "That did not work", message: messageOf(error), autoClose: 12_000 });
  }
}

export function ActionButton({ action, ...props }: { action(): Promise<unknown> } & ButtonProps): ReactNode {
  const [isBusy, setBusy] = useState(false);
  async function act() {
    setBusy(true);
    await attempt(action);
    setBusy(false);
  }
  return <Button {...props} loading={isBusy} onClick={act} />;
}

export interface MenuAction {
  label: string;
  action(): unknown;
  danger?: boolean;
}

/** It stays away when there is nothing to offer. */
export function MoreMenu({ of, actions }: { of: string; actions: (MenuAction | false)[] }): ReactNode {
  if (!actions.some(Boolean)) return null;
  return (
    <Menu>
      <Menu.Target>
        <ActionIcon aria-label={`More actions for ${of}`} size={30} style={{ verticalAlign: "middle" }}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {actions
          .filter((each) => each !== false)
          .map(({ label, action, danger }) => (
            <Menu.Item key={label} c={danger ? "red" : undefined} onClick={() => attempt(action)}>
              {label}
            </Menu.Item>
          ))}
      </Menu.Dropdown>
    </Menu>
  );
}

interface Question<Values> {
  title: string;
  /** What will happen, and what will be lost. */
  text?: ReactNode;
  submit: string;
  danger?: boolean;
  size?: "lg";
  values: Values;
  fields?: ReactNode;
  action(values: Values): Promise<unknown>;
}

const openDialog = createStore<ReactNode>(null);
let questionsAsked = 0;

/** Asks in a dialog, which stays open to show a refusal, and closes when the page is left. */
export function ask<Values extends Record<string, unknown>>(question: Question<Values>): void {
  const close = () => openDialog.get() === dialog && openDialog.set(null);
  const dialog: ReactNode = <Dialog key={++questionsAsked} {...question} close={close} />;
  openDialog.set(dialog);
}

/** Asks before something that cannot be undone. */
export function confirm(
  question: Pick<Question<never>, "title" | "text" | "submit"> & { action(): Promise<unknown> },
): void {
  ask({ ...question, danger: true, values: {} });
}

/** Where the dialog of `ask` appears. */
export function Asking(): ReactNode {
  const { key } = useLocation();
  const isReplacement = useNavigationType() === NavigationType.Replace;
  useDidUpdate(() => {
    if (!isReplacement) openDialog.set(null);
  }, [key]);
  return useStore(openDialog);
}

function Dialog<Values extends Record<string, unknown>>({
  close,
  ...question
}: Question<Values> & { close(): void }): ReactNode {
  const { title, size, text, fields, submit, danger, action } = question;
  const form = useValues(question.values);
  const dismiss = () => (hasChanged(form.getInitialValues(), form.getValues()) ? askToDiscard(close) : close());
  return (
    <OpenModal title={title} size={size} zIndex={201} closeOnClickOutside={!fields} onClose={dismiss}>
      <Form
        form={form}
        submit={submit}
        danger={danger}
        onSubmit={(values) => action(values).then(close)}
        onCancel={close}
      >
        {text && <Text component="div">{text}</Text>}
        {fields}
      </Form>
    </OpenModal>
  );
}
