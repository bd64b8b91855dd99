import { InvalidArgumentError } from "commander";
import type { ColumnMapping } from "../../domain/files/case-files/mapping.ts";

/** Parses an option that may be given several times. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function amount(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0) {
    throw new InvalidArgumentError("It must be a number above 0, in the currency of the models' prices, such as 2.50.");
  }
  return Number(text);
}

/** Collects each `--map FIELD=COLUMN`. */
export function mapped(value: string, earlier: ColumnMapping[] = []): ColumnMapping[] {
  const [, field, column] = /^([^=]+)=(.+)$/s.exec(value) ?? [];
  if (!field || !column) throw new InvalidArgumentError("Write it as field=column, such as input=Question.");
  return [...earlier, { field, column }];
}
