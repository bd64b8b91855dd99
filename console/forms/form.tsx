import { Alert, Button, Group, Stack } from "@mantine/core";
import { type UseFormReturnType, useForm } from "@mantine/form";
import { type Context, createContext, type ReactNode, type SubmitEvent, use, useRef, useState } from "react";
import { describeIssues, issuesOf } from "../api/errors.ts";
import { can, type Scope } from "../api/viewer.ts";
import { hasChanged } from "./changes.ts";
import { useLeaveGuard } from "./leaving.tsx";

type AnyValues = Record<string, unknown>;

const FormContext = createContext<UseFormReturnType<AnyValues> | null>(null);

/** Within it, a field that is left empty is left out of the input, and is not null. */
export const OmitEmpty: Context<boolean> = createContext(false);

/** A form's values have the shape of its mutation's input, so the path in a server's error is the path of a field. */
export function useValues<Values extends AnyValues>(initialValues: Values): UseFormReturnType<Values> {
  return useForm({ initialValues });
}

export interface Field<Value> {
  value: Value;
  set(value: Value): void;
  /** For the input, so that errors find it. */
  props: { error: ReactNode; "data-path": string };
}

export function useField<Value>(path: string): Field<Value> {
  const form = use(FormContext);
  const omitsEmpty = use(OmitEmpty);
  const isEmpty = (value: Value) => value === null || (Array.isArray(value) && value.length === 0);
  if (!form) throw new Error(`The field ${path} is outside a form.`);
  return {
    value: form.getInputProps(path).value,
    set(value) {
      form.setFieldValue(path, (omitsEmpty && isEmpty(value) ? undefined : value) as never);
      // Once a list has changed, an error at one of its positions may no longer be about the row that is there.
      for (const field of Object.keys(form.errors)) if (field.startsWith(`${path}.`)) form.clearFieldError(field);
    },
    props: { error: form.errors[path], "data-path": path },
  };
}

export interface FormProps<Values extends AnyValues> {
  form: UseFormReturnType<Values>;
  submit: string;
  danger?: boolean;
  /** The scope that saving takes. Without it the form can only be read. */
  needs?: Scope;
  /** Shown above the buttons. */
  notice?: ReactNode;
  onSubmit(values: Values): Promise<unknown>;
  onCancel?(): void;
  children: ReactNode;
}

/**
 * Leaves validation to the server. Each issue is shown at its field, or else above the buttons. It asks before it is
 * left with changes, unless that is by its own Cancel.
 */
export function Form<Values extends AnyValues>({ form, onSubmit, onCancel, ...props }: FormProps<Values>): ReactNode {
  const [unplaced, setUnplaced] = useState("");
  const ref = useRef<HTMLFormElement>(null);
  const isReadOnly = !!props.needs && !can(props.needs);
  const settle = (values: Values) => form.setInitialValues(values);

  // While it is being saved, a move by the page is the one that follows a successful save.
  const isSaving = useRef(false);
  useLeaveGuard(({ leavesPage, isByBrowser }) => {
    const isLeft = leavesPage || !!ref.current?.closest("[role=dialog]");
    return isLeft && (isByBrowser || !isSaving.current) && hasChanged(form.getInitialValues(), form.getValues());
  });

  function cancel() {
    settle(form.getValues());
    onCancel?.();
  }

  function show(error: unknown, element: HTMLElement) {
    const issues = issuesOf(error).map((issue) => ({ ...issue, input: nearestInput(element, issue.field) }));
    const placed = issues.flatMap(({ input, message }) => (input ? { input, message } : []));
    form.setErrors(Object.fromEntries(placed.toReversed().map(({ input, message }) => [input.dataset.path, message])));
    setUnplaced(describeIssues(issues.filter(({ input }) => !input)));
    for (const { input } of placed) reveal(input);
    placed[0]?.input.focus({ preventScroll: true });
    placed[0]?.input.scrollIntoView({ block: "center" });
  }

  async function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const element = event.currentTarget;
    form.clearErrors();
    setUnplaced("");
    form.setSubmitting(true);
    isSaving.current = true;
    const values = form.getValues();
    await onSubmit(values).then(
      () => settle(values),
      (error) => show(error, element),
    );
    isSaving.current = false;
    form.setSubmitting(false);
  }

  return (
    <FormContext value={form as UseFormReturnType<AnyValues>}>
      <form ref={ref} onSubmit={submit} onInvalid={(event) => reveal(event.target as HTMLElement)}>
        <Stack gap="md">
          {isReadOnly && <Alert color="gray">You can read this, but not change it.</Alert>}
          <fieldset className="plain" disabled={isReadOnly}>
            <Stack gap="md">{props.children}</Stack>
          </fieldset>
          <Stack gap="xs" className="form-actions" display={isReadOnly ? "none" : undefined}>
            {props.notice}
            {unplaced && (
              <Alert color="red" className="verbatim">
                {unplaced}
              </Alert>
            )}
            <Group justify="flex-end" gap="xs">
              {onCancel && (
                <Button variant="default" onClick={cancel}>
                  Cancel
                </Button>
              )}
              <Button type="submit" color={props.danger ? "red" : undefined} loading={form.submitting}>
                {props.submit}
              </Button>
            </Group>
          </Stack>
        </Stack>
      </form>
    </FormContext>
  );
}

/** The input for a path, or for the closest path that holds it: an issue with `context.2` belongs to `context`. */
function nearestInput(form: HTMLElement, path: string): HTMLElement | null {
  if (!path) return null;
  const input = form.querySelector<HTMLElement>(`[data-path="${CSS.escape(path)}"]`);
  return input ?? nearestInput(form, path.split(".").slice(0, -1).join("."));
}

function reveal(input: HTMLElement): void {
  const details = input.closest("details");
  details?.setAttribute("open", "");
  if (details?.parentElement) reveal(details.parentElement);
}
