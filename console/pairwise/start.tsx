import { mutate } from "../api/client.ts";
import { TextField } from "../forms/fields.tsx";
import { ModelField } from "../forms/pickers.tsx";
import { graphql } from "../generated/index.ts";
import { ask } from "../ui/actions.tsx";

const StartPairwise = graphql(`
  mutation StartPairwise($input: StartPairwiseInput!) { startPairwise(input: $input) { id } }
`);

export function askToJudgePairwise(
  runs: { baselineId: string; candidateId: string },
  onStarted: (path: string) => void,
): void {
  ask({
    title: "Judge pairwise",
    text: "A judge reads the two stored answers to each case, in both orders, and says which is better. No target is called.",
    submit: "Start judging",
    values: runs,
    fields: (
      <>
        <TextField path="rubric" label="Rubric" placeholder="Each case's own, or a general one" rows={3} />
        <ModelField path="judgeModelId" label="Judge" none="The candidate's judge" />
      </>
    ),
    async action(input) {
      const { startPairwise } = await mutate(StartPairwise, { input });
      onStarted(`/pairwise/${startPairwise.id}`);
    },
  });
}
