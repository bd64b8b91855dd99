import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { can } from "../api/viewer.ts";
import { TextField } from "../forms/fields.tsx";
import { graphql } from "../generated/index.ts";
import { ask, notify } from "../ui/actions.tsx";

const Freeze = graphql(`
  mutation Freeze($id: ID!, $input: FreezeConversationInput!) { freezeConversation(caseRunId: $id, input: $input) { name } }
`);

/** Makes a scripted case of what the simulated user said in this case run. */
export function FreezeButton({ id, name }: { id: string; name: string }): ReactNode {
  const freeze = () =>
    ask({
      title: "Freeze into turns",
      text: "This adds a case that sends these same messages every time, with the same mocks and expectations. The simulated case stays as it is.",
      submit: "Add case",
      values: { name: `${name} (frozen)` },
      fields: <TextField path="name" label="Test Name" withAsterisk />,
      async action(input) {
        const { freezeConversation: frozen } = await mutate(Freeze, { id, input });
        notify(`Added the case "${frozen.name}".`);
      },
    });
  return (
    can("test_case:write") && (
      <Button variant="default" onClick={freeze}>
        Freeze into turns
      </Button>
    )
  );
}
