import { mutate } from "../api/client.ts";
import { TargetField } from "../forms/pickers.tsx";
import type { StandingFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ask } from "../ui/actions.tsx";

const DraftVariant = graphql(`
  mutation DraftVariant($id: ID!, $targetId: ID) { draftVariant(id: $id, targetId: $targetId) { id } }
`);

export function askToDraft({ id, name, run }: StandingFragment["variant"], onDrafted: (path: string) => void): void {
  ask({
    title: `Make a draft of ${name}`,
    text: "The draft has this variant's model, instructions and tools. It does not go live, and the experiment is no evidence for it.",
    submit: "Make draft",
    values: { targetId: run.targetId },
    fields: <TargetField path="targetId" label="Target" />,
    async action({ targetId }) {
      await mutate(DraftVariant, { id, targetId });
      onDrafted(`/targets/${targetId}/versions`);
    },
  });
}
