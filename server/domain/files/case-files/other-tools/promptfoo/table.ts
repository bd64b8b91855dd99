import type { Records } from "../../formats/types.ts";
import type { Surroundings } from "./records.ts";
import { resolved, withFiles } from "./variables.ts";

export function isPromptfooTable({ unit, columns }: Records): boolean {
  return unit === "row" && columns.some((column) => /^(__expected|__description$|__metadata:)/i.test(column));
}

/** Each ordinary column is a variable, which may name a file or hold other variables. */
export function promptfooRows(file: Records, { folder, render }: Surroundings): Records {
  const records = file.records.map(({ row, values }) => {
    const notes: string[] = [];
    const given = Object.fromEntries(Object.entries(values).filter(([column]) => !column.startsWith("__")));
    const read = withFiles(given, folder, (name, why) => notes.push(`The variable "${name}" ${why}.`));
    return { row, values: { ...values, ...resolved(read, render) }, notes };
  });
  return { ...file, records };
}
