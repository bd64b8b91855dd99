import { Button, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { SelectField, TextField } from "../forms/fields.tsx";
import type { Role } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { RoleField } from "../people/role-field.tsx";
import { ask, confirm } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { words } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { ScopesField } from "./scopes-field.tsx";
import { ShownOnce } from "./shown-once.tsx";

const Tokens = graphql(`
  query Tokens($first: Int, $after: String, $last: Int, $before: String) {
    scopes
    tokens(first: $first, after: $after, last: $last, before: $before) {
      nodes { id name hint role scopes status createdAt expiresAt }
      pageInfo { ...Paging }
    }
  }
`);
const CreateToken = graphql(`
  mutation CreateToken($input: CreateTokenInput!) { createToken(input: $input) { secret } }
`);
const RevokeToken = graphql(`mutation RevokeToken($id: ID!) { revokeToken(id: $id) { id } }`);

const LIFETIMES = [7, 30, 90, 365].map((days) => ({ value: `${days}`, label: `In ${days} days` }));

export function TokensTab(): ReactNode {
  const query = useData(Tokens, usePage());
  const [secret, setSecret] = useState("");
  const add = () =>
    ask({
      title: "Create token",
      submit: "Create",
      values: { name: "", role: null as Role | null, scopes: [] as string[], days: null as string | null },
      fields: (
        <>
          <TextField
            path="name"
            label="Name"
            withAsterisk
            description="Recorded as the author of what is done with it."
          />
          <SelectField path="days" label="Expires" none="Never" options={LIFETIMES} />
          <RoleField none="None, only the scopes that I choose" />
          <ScopesField scopes={query.data?.scopes ?? []} />
        </>
      ),
      async action({ name, role, scopes, days }) {
        const expiresAt = days && new Date(Date.now() + Number(days) * 86_400_000).toISOString();
        const input = { name, expiresAt, ...(role ? { role } : { scopes }) };
        setSecret((await mutate(CreateToken, { input })).createToken.secret);
      },
    });

  return (
    <Section
      title="Tokens"
      about="Give each CI job, app and script a token of its own. People can sign in without one."
      actions={
        can("token:write") && (
          <Button onClick={add} disabled={!query.data}>
            Create token
          </Button>
        )
      }
    >
      {secret && <ShownOnce what="token" secret={secret} onClose={() => setSecret("")} />}
      <Loaded from={query}>
        {({ tokens }) => (
          <div>
            <DataTable
              rows={tokens.nodes}
              empty={
                <Empty
                  title="No tokens yet"
                  hint="The admin token is a setting of the server, and is not listed here."
                />
              }
              columns={[
                {
                  title: "Name",
                  fill: true,
                  cell: ({ name, role, scopes }) => (
                    <RowTitle detail={role ? words(role) : <span title={scopes.join(", ")}>{scopes.join(", ")}</span>}>
                      {name}
                    </RowTitle>
                  ),
                },
                { title: "Ends in", from: "sm", cell: ({ hint }) => <Text ff="monospace">{hint}</Text> },
                { title: "Created", from: "sm", cell: ({ createdAt }) => <Time at={createdAt} /> },
                {
                  title: "Expires",
                  from: "sm",
                  cell: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : "Never"),
                },
                {
                  title: "Actions",
                  untitled: true,
                  right: true,
                  cell: (token) =>
                    token.status === "ACTIVE" ? (
                      can("token:write") && <Revoke {...token} />
                    ) : (
                      <Status status={token.status} />
                    ),
                },
              ]}
            />
            <Pager page={tokens.pageInfo} />
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function Revoke({ id, name }: { id: string; name: string }): ReactNode {
  const text = "Whatever uses it stops working at once. This cannot be undone.";
  const action = () => mutate(RevokeToken, { id });
  return (
    <Button
      variant="default"
      onClick={() => confirm({ title: `Revoke ${name}?`, text, submit: "Revoke token", action })}
    >
      Revoke
    </Button>
  );
}
