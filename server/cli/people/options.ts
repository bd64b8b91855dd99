import { Argument, InvalidArgumentError, Option } from "commander";
import { ROLES } from "../../domain/workspaces/roles.ts";
import type { Client } from "../client/client.ts";
import type { Role } from "../generated/graphql.ts";

const ROLE_NAMES = ROLES.join(", ").toLowerCase();

function asRole(name: string): Role {
  const role = ROLES.find((role) => role === name.toUpperCase());
  if (!role) throw new InvalidArgumentError(`It must be one of: ${ROLE_NAMES}.`);
  return role;
}

export function roleOption(): Option {
  return new Option("--role <role>", `one of: ${ROLE_NAMES}`).argParser(asRole);
}

export function roleArgument(): Argument {
  return new Argument("<role>", `one of: ${ROLE_NAMES}`).argParser(asRole);
}

/** Reads `12h`, `90d`, or a date, which stands for its start in UTC. */
export function asExpiry(text: string): string {
  const [, amount, unit] = /^(\d{1,5})([hd])$/i.exec(text.toLowerCase()) ?? [];
  if (amount) return new Date(Date.now() + Number(amount) * (unit === "d" ? 24 : 1) * 3_600_000).toISOString();
  const date = new Date(text);
  // `Date` would take the 31st of February for a day in March.
  if (date.toJSON()?.slice(0, 10) === text) return date.toISOString();
  throw new InvalidArgumentError("It must be like 12h, 90d or 2027-06-30.");
}

/** A moment to the minute, in UTC. */
export function moment(iso: string): string {
  return `${iso.slice(0, 16).replace("T", " ")} UTC`;
}

/** Loads the client only once it is needed, so that help is quick. */
export async function onServer<T>(work: (client: Client) => Promise<T>): Promise<T> {
  const { withServer } = await import("../client/connect.ts");
  return withServer({ worker: false }, work);
}

export interface Listed<Row> {
  nodes: Row[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export async function allPages<Row>(pageAfter: (after: string | null) => Promise<Listed<Row>>): Promise<Row[]> {
  const rows: Row[] = [];
  let page: Listed<Row> | undefined;
  do {
    page = await pageAfter(page?.pageInfo.endCursor ?? null);
    rows.push(...page.nodes);
  } while (page.pageInfo.hasNextPage);
  return rows;
}
