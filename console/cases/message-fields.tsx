import { Input, SegmentedControl, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { FieldRow, NumberField, TextField } from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";
import { LinesField } from "../forms/lines-field.tsx";
import { ListField } from "../forms/list-field.tsx";
import { ModelField } from "../forms/pickers.tsx";
import type { SimulatedUserInput, TurnInput } from "../generated/graphql.ts";
import { MetricsField } from "../metrics/metrics-field.tsx";
import { Disclosure } from "../ui/labelled.tsx";
import { type CaseKind, NEW_TURN } from "./case-values.ts";
import { ToolPicker } from "./tool-picker.tsx";

const KINDS: { value: CaseKind; label: string }[] = [
  { value: "question", label: "One question" },
  { value: "turns", label: "Scripted turns" },
  { value: "user", label: "Simulated user" },
];

/** Where the user's messages come from: one question, scripted turns or a model. */
export function MessageFields({ tools }: { tools: string[] }): ReactNode {
  const kind = useField<CaseKind>("kind");
  const input = useField<string | null>("input");
  const turns = useField<TurnInput[]>("turns");
  const user = useField<SimulatedUserInput | null | undefined>("user");

  function choose(next: string) {
    kind.set(next as CaseKind);
    if (next === "turns" && turns.value.length === 0) turns.set([{ ...NEW_TURN, input: input.value ?? "" }]);
    if (next === "user" && !user.value) user.set({ goal: "" });
  }

  const dropped = [
    kind.value !== "turns" && turns.value.some((turn) => turn.input) && "the scripted turns",
    kind.value !== "user" && user.value?.goal && "the simulated user",
    kind.value === "turns" && input.value && !turns.value.some((turn) => turn.input === input.value) && "the input",
  ].filter(Boolean);

  return (
    <>
      <Stack gap={4}>
        <SegmentedControl
          aria-label="Kind of case"
          fullWidth
          size="xs"
          data={KINDS}
          value={kind.value}
          onChange={choose}
        />
        {dropped.length > 0 && <Input.Description>Saving now leaves out {dropped.join(" and ")}.</Input.Description>}
      </Stack>
      {kind.value === "question" && (
        <TextField
          path="input"
          label="Input Prompt"
          withAsterisk
          rows={2}
          placeholder="The message that is sent to the target"
        />
      )}
      {/* Hidden and not removed, since its fields may hold text that is not valid yet. */}
      <fieldset className="plain" hidden={kind.value !== "turns"} disabled={kind.value !== "turns"}>
        <ListField path="turns" label="Turns" noun="Turn" withAsterisk add={{ "Add turn": NEW_TURN }}>
          {(path, turn) => <TurnFields path={path} turn={turn} tools={tools} />}
        </ListField>
      </fieldset>
      {kind.value === "user" && <UserFields />}
    </>
  );
}

function TurnFields({ path, turn, tools }: { path: string; turn: TurnInput; tools: string[] }): ReactNode {
  const checks = [
    turn.expectedOutput && "an output",
    turn.rubric && "a rubric",
    turn.expectedStatus && "a status",
    ...(turn.expectedToolCalls ?? []).map(({ name }) => name),
    ...(turn.metrics ?? []).map(({ name }) => name),
  ].filter(Boolean);
  return (
    <>
      <TextField path={`${path}.input`} label="The user says" withAsterisk rows={1} />
      <Disclosure label={`Expectations: ${checks.join(", ") || "none"}`}>
        <TextField path={`${path}.expectedOutput`} label="Expected answer" rows={1} />
        <ToolPicker path={`${path}.expectedToolCalls`} tools={tools} />
        <TextField path={`${path}.rubric`} label="Rubric for this turn" rows={1} />
        <LinesField
          path={`${path}.context`}
          label="Context for this turn"
          placeholder="One per line, in place of the case's"
        />
        <NumberField path={`${path}.expectedStatus`} label="HTTP status of this turn" allowDecimal={false} />
        <MetricsField path={`${path}.metrics`} label="Metrics for this turn" />
      </Disclosure>
    </>
  );
}

function UserFields(): ReactNode {
  return (
    <>
      <TextField
        path="user.goal"
        label="The user's goal"
        withAsterisk
        rows={2}
        placeholder="Get order 1003 refunded."
        description="The user sees this, what it knows and what the agent says. It never sees the expectations."
      />
      <TextField path="user.knows" label="What the user knows" rows={1} placeholder="The order is 1003." />
      <TextField path="user.persona" label="Persona" rows={1} placeholder="Curt, and in a hurry." />
      <TextField path="input" label="Opening line" rows={1} placeholder="Leave it empty to let the user begin" />
      <FieldRow>
        <ModelField path="user.model" label="Played by" none="The judge" />
        <NumberField path="user.maxTurns" label="Most turns" allowDecimal={false} placeholder="Default: 10" />
      </FieldRow>
    </>
  );
}
