import { Command } from "commander";
import { SCOPES } from "../../domain/workspaces/scopes.ts";
import { SetupError } from "../../platform/core/errors.ts";
import type { Client } from "../client/client.ts";
import type { ListedTokenFragment, Role } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { print, printable, table } from "../terminal/print.ts";
import { allPages, asExpiry, moment, onServer, roleOption } from "./options.ts";

graphql(`fragment ListedToken on Token { id name hint role scopes status expiresAt }`);

const CREATE_TOKEN = graphql(`
  mutation CreateToken($input: CreateTokenInput!) { createToken(input: $input) { secret token { ...ListedToken } } }
`);
const TOKENS = graphql(`
  query Tokens($after: String) { tokens(after: $after) { nodes { ...ListedToken } pageInfo { hasNextPage endCursor } } }
`);
const REVOKE_TOKEN = graphql(`mutation RevokeToken($id: ID!) { revokeToken(id: $id) { ...ListedToken } }`);

interface Flags {
  role?: Role;
  scope?: string[];
  expires?: string;
  json?: boolean;
}

export function tokenCommand(): Command {
  const token = new Command("token")
    .description("Make a token and print it, or list or revoke tokens")
    .argument("[name]", "who or what will use it; recorded on all that it does", "cli")
    .addOption(roleOption().conflicts("scope"))
    .option("--scope <scopes...>", `what it may do, all unless this or --role is given: ${SCOPES.join(", ")}`)
    .option("--expires <when>", "when it stops working, such as 12h, 90d or 2027-06-30", asExpiry)
    .option("--json", "print JSON")
    .configureHelp({ showGlobalOptions: true })
    .helpCommand(true)
    .action(makeToken);
  token
    .command("list")
    .description("List the workspace's tokens")
    .action(() => listTokens(token.opts()));
  token
    .command("revoke")
    .description("Stop a token from working")
    .argument("<token>", "its id, or its name if no other working token has it")
    .action((which) => revokeToken(which, token.opts()));
  return token;
}

/** Only the secret goes to standard output, so that a script can capture it. */
async function makeToken(name: string, { role = "ADMIN", scope, expires, json }: Flags): Promise<void> {
  const access = scope ? { scopes: scope.flatMap((each) => each.split(",")) } : { role };
  const input = { name, ...access, expiresAt: expires };
  const { token, secret } = (await onServer((client) => client.request(CREATE_TOKEN, { input }))).createToken;
  print(json, { ...token, secret }, [secret]);
  if (json) return;
  const may = token.role ? `the ${accessOf(token)} role` : `the scopes ${accessOf(token)}`;
  const everything = token.role === "ADMIN" ? ", which can do everything" : "";
  const until = token.expiresAt ? `It expires at ${moment(token.expiresAt)}.` : "It never expires.";
  console.error(printable(`Made a token named "${token.name}" with ${may}${everything}. ${until}`));
  console.error(`To revoke it: proofrun token revoke ${token.id}`);
}

async function listTokens({ json }: Flags): Promise<void> {
  const tokens = await onServer(allTokens);
  const rows = tokens.map((token) => {
    const { id, name, hint, status, expiresAt } = token;
    return [id, name, hint, status.toLowerCase(), expiresAt ? moment(expiresAt) : "never", accessOf(token)];
  });
  const titles = ["Id", "Name", "Ends in", "Status", "Expires", "Access"];
  print(json, tokens, rows.length > 0 ? table([titles, ...rows]) : ["This workspace has no tokens."]);
}

async function revokeToken(which: string, { json }: Flags): Promise<void> {
  const { revokeToken: token } = await onServer(async (client) => {
    const named = (await allTokens(client)).filter(
      ({ id, name, status }) => id === which || (name === which && status === "ACTIVE"),
    );
    const [only, another] = named;
    if (!only) throw new SetupError(`No working token has the id or name "${which}". See \`proofrun token list\`.`);
    if (another) {
      const ids = named.map(({ id, hint }) => `${id} (ends in ${hint})`).join(", ");
      throw new SetupError(`${named.length} tokens are named "${which}". Give the id of one: ${ids}.`);
    }
    return client.request(REVOKE_TOKEN, { id: only.id });
  });
  print(json, token, [`Revoked the token "${token.name}", which ends in ${token.hint}.`]);
}

function allTokens(client: Client): Promise<ListedTokenFragment[]> {
  return allPages(async (after) => (await client.request(TOKENS, { after })).tokens);
}

function accessOf({ role, scopes }: ListedTokenFragment): string {
  return role?.toLowerCase() ?? scopes.join(", ");
}
