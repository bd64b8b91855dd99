import type { GraphQLResolveInfo } from "graphql";
import { caseContentInput } from "../../domain/catalog/content/input.ts";
import type { Part, Parts } from "../../domain/results/runs/parts.ts";
import { readCaseRuns } from "../../domain/results/runs/read.ts";
import type { Caller } from "../../domain/workspaces/caller.ts";
import type { Answer } from "../../engine/generation/types.ts";
import { notFound } from "../../platform/core/errors.ts";
import type { CaseRun } from "../../platform/db/client.ts";
import type { Page } from "../../platform/db/page.ts";
import { inBatches } from "./batch.ts";
import type { Context } from "./builder.ts";
import { type Connection, type PageArguments, pageOf, withinBytes } from "./connection.ts";
import { selectedNames } from "./selection.ts";

type Row = Pick<CaseRun, "id">;

/** The part that each field of a case run shows, by the field's name. */
const SHOWN = new Map<string, Part>([
  ...caseContentInput.keyof().options.map((field) => [field, `content.${field}`] as const),
  ["scores", "scores"],
  ["verdicts", "verdicts"],
  ["details", "verdicts"],
]);

/** What was read with a page, so that its fields need not read it again. */
const alreadyRead = new WeakMap<Row, Part[]>();

const read = inBatches(async (caller, keys: readonly { row: Row; parts: readonly Part[] }[]) => {
  const rows = [...new Set(keys.map(({ row }) => row.id))].map((id) => ({ id }));
  const found = new Map<string, Parts<Part>>();
  for await (const batch of readCaseRuns(caller, rows, [...new Set(keys.flatMap(({ parts }) => parts))])) {
    for (const each of batch) found.set(each.id, each);
  }
  return keys.map(({ row }) => found.get(row.id) ?? notFound("case run"));
});

/** For a field's resolver. All the case runs of a reply share one read, of the parts that their fields ask for. */
export function withParts<P extends Part, Value>(
  context: Context,
  row: Row,
  parts: readonly P[],
  use: (read: Parts<P>) => Value,
): Value | Promise<Value> {
  if (parts.every((part) => alreadyRead.get(row)?.includes(part))) return use(row as Row & Parts<P>);
  return read(context, { row, parts }).then((found) => use(found as Parts<P>));
}

/** The resolver of a case run's field that shows the field of the same name in its answer. */
export function ofAnswer<Field extends keyof Answer, Missing = null>(
  field: Field,
  whenMissing: Missing = null as Missing,
): (row: Row, args: object, context: Context) => Answer[Field] | Missing | Promise<Answer[Field] | Missing> {
  SHOWN.set(field, `answer.${field}`);
  return (row, _, context) =>
    withParts(context, row, [`answer.${field}`], ({ answer }) => (answer ? (answer as Answer)[field] : whenMissing));
}

/** The parts that a query selects below the field that is being resolved. */
export function selectedParts(info: GraphQLResolveInfo): Part[] {
  return [...selectedNames(info)].flatMap((name) => SHOWN.get(name) ?? []);
}

/** A page with the selected parts of its case runs read, which ends early if they are very large. */
export async function pageOfCaseRuns(
  caller: Caller,
  args: PageArguments,
  info: GraphQLResolveInfo,
  list: (page: Page) => Promise<CaseRun[]>,
): Promise<Connection<CaseRun>> {
  const page = await pageOf(args, list);
  const parts = selectedParts(info);
  if (parts.length === 0) return page;
  return withinBytes(page, args, async function* (rows) {
    for await (const batch of readCaseRuns(caller, rows, parts)) {
      for (const row of batch) alreadyRead.set(row, parts);
      yield batch;
    }
  });
}
