import { oneLine } from "../reports/words.ts";

/** Standard output is kept for the results. */
export function tell(line: string): void {
  console.error(oneLine(line, 1000));
}
