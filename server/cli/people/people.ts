import { Command } from "commander";
import { SetupError } from "../../platform/core/errors.ts";
import type { Client } from "../client/client.ts";
import type { ListedMemberFragment, Role } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { print, printable, table } from "../terminal/print.ts";
import { allPages, moment, onServer, roleArgument, roleOption } from "./options.ts";

graphql(`fragment ListedMember on Member { id email name role status sessionCount signedInAt }`);

const MEMBERS = graphql(`
  query Members($after: String) { members(after: $after) { nodes { ...ListedMember } pageInfo { hasNextPage endCursor } } }
`);
const INVITE = graphql(`
  mutation InviteMember($input: InviteMemberInput!) {
    inviteMember(input: $input) { path url expiresAt member { ...ListedMember } }
  }
`);
const SET_ROLE = graphql(
  `mutation SetRole($id: ID!, $role: Role!) { updateMember(id: $id, input: { role: $role }) { id } }`,
);
const SIGN_OUT = graphql(`mutation SignOutMember($id: ID!) { signOutMember(id: $id) { id } }`);
const REMOVE = graphql(`
  mutation RemoveMember($id: ID!, $keepTokens: Boolean) { removeMember(id: $id, keepTokens: $keepTokens) { id } }
`);

export function peopleCommand(): Command {
  const people = new Command("people").description("Invite people, and manage their roles and sessions");
  const ofPerson = (name: string, description: string) =>
    people.command(name).description(description).argument("<email>", "the address that they sign in with");

  ofPerson("invite", "Print a link for a person to join by, or to choose a new password by")
    .addOption(roleOption().makeOptionMandatory())
    .option("--json", "print JSON")
    .action(invite);
  people.command("list").description("List the workspace's people").option("--json", "print JSON").action(list);
  ofPerson("role", "Change a person's role")
    .addArgument(roleArgument())
    .action((email, role: Role) =>
      change(email, `now has the ${role.toLowerCase()} role`, (client, id) => client.request(SET_ROLE, { id, role })),
    );
  ofPerson("sign-out", "End all of a person's sessions").action((email) =>
    change(email, "is signed out everywhere", (client, id) => client.request(SIGN_OUT, { id })),
  );
  ofPerson("remove", "End a person's access and revoke the tokens that they made, or withdraw their invitation")
    .option("--keep-tokens", "leave the tokens that they made working")
    .action((email, { keepTokens }: { keepTokens?: boolean }) => {
      const outcome = `is removed. Any tokens that they made ${keepTokens ? "still work" : "are revoked"}`;
      return change(email, outcome, (client, id) => client.request(REMOVE, { id, keepTokens }));
    });
  return people;
}

async function invite(email: string, { role, json }: { role: Role; json?: boolean }): Promise<void> {
  const { inviteMember } = await onServer((client) => client.request(INVITE, { input: { email, role } }));
  const { member, path, expiresAt } = inviteMember;
  const url = inviteMember.url ?? new URL(path, serverAddress()).href;
  print(json, { url, expiresAt, member }, [url]);
  const purpose = member.status === "ACTIVE" ? "choose a new password" : `join with the ${role.toLowerCase()} role`;
  const advice = `Send this link to ${member.email}, to ${purpose}. It works once, until ${moment(expiresAt)}.`;
  if (!json) console.error(printable(advice));
}

/** Not the client's own address: without `PROOFRUN_URL`, that is a server which stops with this command. */
function serverAddress(): string {
  return process.env.PROOFRUN_URL || `http://localhost:${process.env.PORT || 4000}`;
}

async function list({ json }: { json?: boolean }): Promise<void> {
  const members = await onServer(allMembers);
  const rows = members.map(({ email, name, role, status, sessionCount, signedInAt }) => {
    return [
      email,
      name,
      role.toLowerCase(),
      status.toLowerCase(),
      `${sessionCount}`,
      signedInAt ? moment(signedInAt) : "",
    ];
  });
  const titles = ["Email", "Name", "Role", "Status", "Sessions", "Last signed in"];
  print(json, members, rows.length > 0 ? table([titles, ...rows]) : ["Nobody has been invited to this workspace."]);
}

async function change(
  email: string,
  outcome: string,
  act: (client: Client, id: string) => Promise<unknown>,
): Promise<void> {
  await onServer(async (client) => {
    const member = (await allMembers(client)).find((member) => member.email === email.trim().toLowerCase());
    if (!member) throw new SetupError(`Nobody here has the address ${email}. See \`proofrun people list\`.`);
    await act(client, member.id);
    console.log(printable(`${member.email} ${outcome}.`));
  });
}

function allMembers(client: Client): Promise<ListedMemberFragment[]> {
  return allPages(async (after) => (await client.request(MEMBERS, { after })).members);
}
