import { List } from "@mantine/core";
import { mutate } from "../api/client.ts";
import { TextField } from "../forms/fields.tsx";
import type { PromoteTargetInput, PromotionPreviewQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ask, notify } from "../ui/actions.tsx";
import { count } from "../ui/format.ts";

const Promote = graphql(`
  mutation Promote($input: PromoteTargetInput!) { promoteTarget(input: $input) { targetName toProjectName } }
`);

type Planned = PromotionPreviewQuery["promotionPreview"]["targets"][number];

export function askToPromote(move: PromoteTargetInput, projectName: string, targets: Planned[]): void {
  ask({
    title: `Promote ${targets.at(-1)?.target.name} to ${projectName}?`,
    text: (
      <List size="sm" listStyleType="disc">
        {targets.map((planned) => (
          <li key={planned.target.id}>{consequenceOf(planned)}</li>
        ))}
      </List>
    ),
    submit: "Promote",
    values: move,
    fields: <TextField path="reason" label="Reason" rows={2} description="Kept in the record, with the evidence." />,
    async action(input) {
      const { targetName, toProjectName } = (await mutate(Promote, { input })).promoteTarget;
      notify(`Promoted ${targetName} to ${toProjectName}.`);
    },
  });
}

function consequenceOf({ target, copy, overwrittenCases: cases }: Planned): string {
  if (!copy) return `${target.name} is new there.`;
  if (cases.count === 0) return `${target.name} updates its copy there, and overwrites no case.`;
  const more = cases.count > cases.names.length ? " and more" : "";
  return `${target.name} updates its copy there, and overwrites ${count(cases.count, "case")}: ${cases.names.join(", ")}${more}.`;
}
