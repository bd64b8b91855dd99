import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { MultiSelectField, SelectField, SwitchField, TagsField, TextField } from "../forms/fields.tsx";
import { useField } from "../forms/form.tsx";
import { ModelField } from "../forms/pickers.tsx";
import type { CreateCasesFromTracesInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ask, notify } from "../ui/actions.tsx";
import { count } from "../ui/format.ts";

const OwnersForTraces = graphql(`
  query OwnersForTraces { suites(first: 1000) { nodes { id name } } targets(first: 1000) { nodes { id name } } }
`);
const CreateCasesFromTraces = graphql(`
  mutation CreateCasesFromTraces($input: CreateCasesFromTracesInput!) { createCasesFromTraces(input: $input) { id } }
`);

type Values = Omit<CreateCasesFromTracesInput, "traceIds"> & { owner: string | null };

/** Gives the function that asks what went wrong, makes the cases and opens them. `tools` are those that were called. */
export function useMakeCases(): (traceIds: string[], tools?: string[]) => void {
  const navigate = useNavigate();
  return (traceIds, tools) =>
    ask<Values>({
      title: traceIds.length === 1 ? "Make a case" : `Make ${count(traceIds.length, "case")}`,
      text: "The user's messages become turns, and the tools' results become mocks.",
      submit: traceIds.length === 1 ? "Add case" : "Add cases",
      values: { owner: null, forbiddenTools: [] },
      fields: <CaseFields tools={tools} />,
      async action({ owner, ...choices }) {
        if (!owner) throw new Error("Choose the suite or the target that the cases go to.");
        const [kind, id] = owner.split(":");
        const lesson = choices.answerIsGood ? { answerIsGood: true, judgeModelId: choices.judgeModelId } : choices;
        const input = { ...lesson, traceIds, ...(kind === "suite" ? { suiteId: id } : { targetId: id }) };
        const { createCasesFromTraces: made } = await mutate(CreateCasesFromTraces, { input });
        notify(`Added ${count(made.length, "case")}.`);
        await navigate(
          `${kind === "suite" ? `/suites/${id}/cases` : `/targets/${id}`}?tag=production&case=${made[0]?.id}`,
        );
      },
    });
}

function CaseFields({ tools }: { tools: string[] | undefined }): ReactNode {
  const { suites, targets } = useData(OwnersForTraces, {}).data ?? {};
  const owners = [
    ...(suites?.nodes ?? []).map(({ id, name }) => ({ value: `suite:${id}`, label: `${name} (suite)` })),
    ...(targets?.nodes ?? []).map(({ id, name }) => ({ value: `target:${id}`, label: `${name} (target)` })),
  ];
  const isGood = useField<boolean | undefined>("answerIsGood").value;
  const forbidden = { path: "forbiddenTools", label: "Tools that it should not have called" };
  return (
    <>
      <SelectField path="owner" label="Add to" withAsterisk options={owners} />
      <SwitchField path="answerIsGood" label="The answer was good, so expect it again" />
      {!isGood && (
        <>
          <TextField
            path="whatWentWrong"
            label="What went wrong"
            rows={2}
            description="The judge looks out for it. If you leave it empty, the user's comment or a monitor's reasons are used."
          />
          {tools ? (
            tools.length > 0 && <MultiSelectField {...forbidden} options={tools} />
          ) : (
            <TagsField {...forbidden} />
          )}
          <TextField path="expectedOutput" label="A good answer" rows={1} />
        </>
      )}
      <ModelField path="judgeModelId" label="Judge" none="The suite's, or the target's own model" />
    </>
  );
}
