import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { mutate } from "../api/client.ts";
import { can } from "../api/viewer.ts";
import { TextField } from "../forms/fields.tsx";
import type { VersionsQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ask, MoreMenu } from "../ui/actions.tsx";
import { versionName } from "../ui/format.ts";
import { usePathId } from "../ui/use-search.ts";

const MakeLive = graphql(`
  mutation MakeLive($id: ID!, $reason: String) { makeVersionLive(id: $id, reason: $reason) { id } }
`);
const RollBack = graphql(`
  mutation RollBack($id: ID!, $reason: String) { rollBackTarget(id: $id, reason: $reason) { id } }
`);
const LabelVersion = graphql(`
  mutation LabelVersion($id: ID!, $label: String) { labelVersion(id: $id, label: $label) { id } }
`);
const Propose = graphql(`mutation Propose($id: ID!) { proposeVersion(id: $id) { id } }`);

export type Version = VersionsQuery["target"]["versions"]["nodes"][number];

const override = { values: { reason: null }, fields: <TextField path="reason" label="Reason" rows={2} /> };

export function RollBackButton({ id, to }: { id: string; to: Pick<Version, "number" | "label"> }): ReactNode {
  const rollBack = () =>
    ask({
      ...override,
      title: `Roll back to ${versionName(to)}?`,
      text: "It goes live again at once, past any canary, and is recorded as an override.",
      submit: "Roll back",
      action: ({ reason }) => mutate(RollBack, { id, reason }),
    });
  return (
    can("target:write") && (
      <Button variant="default" onClick={rollBack}>
        Roll back
      </Button>
    )
  );
}

export function VersionMenu({ id, number, label, isLive }: Version): ReactNode {
  const navigate = useNavigate();
  const targetId = usePathId();
  const mayEdit = can("target:write");
  const makeLive = () =>
    ask({
      ...override,
      title: `Make v${number} live?`,
      text: "It goes live at once, past any canary, and is recorded as an override.",
      submit: "Make live",
      action: ({ reason }) => mutate(MakeLive, { id, reason }),
    });
  const relabel = () =>
    ask({
      title: `Label v${number}`,
      submit: "Save",
      values: { label },
      fields: <TextField path="label" label="Label" />,
      action: ({ label }) => mutate(LabelVersion, { id, label }),
    });
  return (
    <MoreMenu
      of={`v${number}`}
      actions={[
        !isLive && {
          label: mayEdit ? "Open and continue" : "Open",
          action: () => navigate(`/targets/${targetId}/definition/${id}`),
        },
        mayEdit && !isLive && { label: "Propose to the canaries", action: () => mutate(Propose, { id }) },
        mayEdit && !isLive && { label: "Make live", action: makeLive },
        mayEdit && { label: "Edit label", action: relabel },
      ]}
    />
  );
}
