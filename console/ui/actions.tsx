import { ActionIcon, Button, type ButtonProps, Menu, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { notifications } from "@mantine/notifications";
import { IconDots } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import { messageOf } from "../api/errors.ts";
import { Form, useValues } from "../forms/form.tsx";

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

/** Asks in a dialog, which stays open to show a refusal, and closes when the page is left. */
export function ask<Values extends Record<string, unknown>>(question: Question<Values>): void {
  const modalId = crypto.getRandomValues(new Uint32Array(2)).join();
  modals.open({
    modalId,
    title: question.title,
    size: question.size,
    closeOnClickOutside: !question.fields,
    children: <Dialog {...question} close={() => modals.close(modalId)} />,
  });
}

/** Asks before something that cannot be undone. */
export function confirm(
  question: Pick<Question<never>, "title" | "text" | "submit"> & { action(): Promise<unknown> },
): void {
  ask({ ...question, danger: true, values: {} });
}

function Dialog<Values extends Record<string, unknown>>(props: Question<Values> & { close(): void }): ReactNode {
  const form = useValues(props.values);
  const save = (values: Values) => props.action(values).then(props.close);
  return (
    <Form form={form} submit={props.submit} danger={props.danger} onSubmit={save} onCancel={props.close}>
      {props.text && <Text component="div">{props.text}</Text>}
      {props.fields}
    </Form>
  );
}
