import { Command } from "commander";
import { SCOPES } from "../domain/workspaces/scopes.ts";
import { graphql } from "./generated/index.ts";
import { print } from "./terminal/print.ts";

const CREATE_TOKEN = graphql(`
  mutation CreateToken($input: CreateTokenInput!) {
    createToken(input: $input) { secret token { id name scopes } }
  }
`);

export function tokenCommand(): Command {
  return new Command("token")
    .description("Make a token, and print it")
    .argument("[name]", "who or what will use it; recorded on all that it does", "cli")
    .option("--scope <scopes...>", `what it may do, all unless given: ${SCOPES.join(", ")}`)
    .option("--json", "print JSON")
    .action(async (name: string, { scope = SCOPES, json }: { scope?: readonly string[]; json?: boolean }) => {
      const { withServer } = await import("./client/connect.ts");
      const input = { name, scopes: scope.flatMap((each) => each.split(",")) };
      const { createToken } = await withServer({ worker: false }, (client) => client.request(CREATE_TOKEN, { input }));
      print(json, { ...createToken.token, secret: createToken.secret }, [createToken.secret]);
    });
}
