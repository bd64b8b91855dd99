import { InvalidArgumentError } from "commander";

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
