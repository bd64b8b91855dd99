import type { MetricChoice } from "./types.ts";

/** What tells a choice from the others in its list. */
export type ChoiceName = Pick<MetricChoice, "name" | "label">;

/** What tells a score from the others of its case run. */
export interface ScoreName {
  metric: string;
  label: string | null;
  step: string | null;
  turn?: number | null;
}

/** A metric with no label, and with its default threshold and options. */
export function defaultChoice(name: string): MetricChoice {
  return { name, label: null, threshold: null, options: {} };
}

export function isSameChoice(a: ChoiceName, b: ChoiceName): boolean {
  return a.name === b.name && a.label === b.label;
}

/** "GEval:Tone", for where a choice has to be one string. No metric's name holds a colon. */
export function choiceKey({ name, label }: ChoiceName): string {
  return label === null ? name : `${name}:${label}`;
}

export function parseChoiceKey(key: string): ChoiceName {
  const [name = "", ...rest] = key.split(":");
  return { name: name.trim(), label: rest.join(":").trim() || null };
}

/** "GEval (Tone) at Review in turn 2". */
export function scoreTitle({ metric, label, step, turn }: ScoreName): string {
  return [metric, label && `(${label})`, step && `at ${step}`, turn && `in turn ${turn}`].filter(Boolean).join(" ");
}
