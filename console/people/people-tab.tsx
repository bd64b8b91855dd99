import { Button } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { SwitchField, TextField } from "../forms/fields.tsx";
import type { InviteMemberInput, PersonFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ShownOnce } from "../settings/shown-once.tsx";
import { ask, MoreMenu, notify } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { count, words } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { RoleField } from "./role-field.tsx";

graphql(`fragment Person on Member { id name email role status sessionCount signedInAt }`);

const People = graphql(`
  query People($first: Int, $after: String, $last: Int, $before: String) {
    viewer { id }
    members(first: $first, after: $after, last: $last, before: $before) { nodes { ...Person } pageInfo { ...Paging } }
  }
`);
const Invite = graphql(`
  mutation Invite($input: InviteMemberInput!) { inviteMember(input: $input) { path url member { email } } }
`);
const SetRole = graphql(
  `mutation SetRole($id: ID!, $role: Role!) { updateMember(id: $id, input: { role: $role }) { id } }`,
);
const SignOutMember = graphql(`mutation SignOutMember($id: ID!) { signOutMember(id: $id) { id } }`);
const RemoveMember = graphql(`
  mutation RemoveMember($id: ID!, $keepTokens: Boolean) { removeMember(id: $id, keepTokens: $keepTokens) { id } }
`);

export function PeopleTab(): ReactNode {
  const query = useData(People, usePage());
  const [link, setLink] = useState<{ email: string; url: string }>();
  async function invite(input: InviteMemberInput) {
    const { path, url, member } = (await mutate(Invite, { input })).inviteMember;
    setLink({ email: member.email, url: url ?? location.origin + path });
  }
  const add = () =>
    ask<InviteMemberInput>({
      title: "Invite someone",
      text: "Proofrun sends no email. You get a link to pass on, which works once, within 7 days.",
      submit: "Make link",
      values: { email: "", role: "REVIEWER" },
      fields: (
        <>
          <TextField path="email" label="Email" withAsterisk description="The address that they will sign in with." />
          <RoleField />
        </>
      ),
      action: invite,
    });

  return (
    <Section
      title="People"
      about="Each person signs in as themselves, and has one role in this workspace."
      actions={can("token:write") && <Button onClick={add}>Invite</Button>}
    >
      {link && <ShownOnce what={`link for ${link.email}`} secret={link.url} onClose={() => setLink(undefined)} />}
      <Loaded from={query}>
        {({ viewer, members }) => (
          <div>
            <DataTable
              rows={members.nodes}
              empty={<Empty title="Nobody has been invited yet" hint="Until then, only tokens have access." />}
              columns={[
                {
                  title: "Name",
                  fill: true,
                  cell: ({ name, email }) => <RowTitle detail={name !== email && email}>{name}</RowTitle>,
                },
                { title: "Role", cell: ({ role }) => words(role) },
                {
                  title: "Last signed in",
                  cell: ({ status, signedInAt }) =>
                    signedInAt ? <Time at={signedInAt} /> : <Status status={status} />,
                },
                { title: "Sessions", from: "sm", right: true, cell: ({ sessionCount }) => count(sessionCount) },
                can("token:write") && {
                  title: "Actions",
                  untitled: true,
                  right: true,
                  cell: (person) => person.id !== viewer.id && <PersonMenu person={person} invite={invite} />,
                },
              ]}
            />
            <Pager page={members.pageInfo} />
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function PersonMenu(props: { person: PersonFragment; invite(input: InviteMemberInput): Promise<void> }): ReactNode {
  const { id, name, email, role, status, sessionCount } = props.person;
  const changeRole = () =>
    ask({
      title: `Change the role of ${name}`,
      submit: "Change role",
      values: { role },
      fields: <RoleField />,
      action: ({ role }) => mutate(SetRole, { id, role }),
    });
  const signOut = () => mutate(SignOutMember, { id }).then(() => notify(`${name} has been signed out.`));
  const remove = () =>
    ask({
      title: `Remove ${name}?`,
      text: "They lose access at once. The tokens and unused invitation links that they made stop working. Their reviews stay.",
      submit: "Remove",
      danger: true,
      values: { keepTokens: false },
      fields: <SwitchField path="keepTokens" label="Leave their tokens working" />,
      action: ({ keepTokens }) => mutate(RemoveMember, { id, keepTokens }),
    });
  return (
    <MoreMenu
      of={name}
      actions={[
        { label: "Change role", action: changeRole },
        {
          label: status === "ACTIVE" ? "Make a password link" : "Make a new link",
          action: () => props.invite({ email, role }),
        },
        sessionCount > 0 && { label: "Sign out everywhere", action: signOut },
        { label: "Remove", danger: true, action: remove },
      ]}
    />
  );
}
