import { Command } from "commander";
import { graphql } from "../generated/index.ts";
import { print } from "../terminal/print.ts";
import { allPages, moment, onServer } from "./options.ts";

const AUDIT_LOG = graphql(`
  query AuditLog($kind: String, $after: String) {
    auditLog(kind: $kind, after: $after) {
      nodes { createdAt authorId author action subjectId subjectName changes { field before after } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export function auditCommand(): Command {
  return new Command("audit")
    .description("Print who changed a gate, a model, a credential or a live version, newest first")
    .option("--kind <kind>", "only changes to a suite, case, target, model, webhook, token or member")
    .option("--all", "the whole log, and not only its newest 100 entries")
    .option("--json", "print JSON")
    .action(printLog);
}

async function printLog({ kind, all, json }: { kind?: string; all?: boolean; json?: boolean }): Promise<void> {
  const entries = await onServer(async (client) => {
    const pageAfter = async (after: string | null) => (await client.request(AUDIT_LOG, { kind, after })).auditLog;
    return all ? allPages(pageAfter) : (await pageAfter(null)).nodes;
  });
  // Names are quoted as JSON, so that a line break in one cannot pass for another entry.
  const quoted = JSON.stringify;
  const lines = entries.flatMap(({ createdAt, author, action, subjectName, changes }) => [
    `${moment(createdAt)}  ${action}  ${quoted(subjectName)}  by ${quoted(author)}`,
    ...changes.map(({ field, before, after }) => `  ${field}: ${quoted(before)} -> ${quoted(after)}`),
  ]);
  print(json, entries, lines.length > 0 ? lines : ["Nothing has been recorded."]);
}
