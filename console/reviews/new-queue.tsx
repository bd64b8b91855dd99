import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { NumberField, SelectField, TextField } from "../forms/fields.tsx";
import type { RunRowFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { describeSubject } from "../runs/run-list.tsx";
import { ask } from "../ui/actions.tsx";
import { count, dateTime } from "../ui/format.ts";

const Sources = graphql(`
  query QueueSources($withTraces: Boolean!) {
    runs(first: 50, statuses: [PASSED, FAILED, ERRORED]) { nodes { ...RunRow } }
    traceServices @include(if: $withTraces)
    monitors @include(if: $withTraces) { nodes { id name } }
  }
`);
const CreateQueue = graphql(`
  mutation CreateReviewQueue($input: CreateReviewQueueInput!) { createReviewQueue(input: $input) { id } }
`);

export function askForQueue(): void {
  ask({
    title: "New review queue",
    text: "Everyone who can review will be able to read what it draws.",
    submit: "Draw the sample",
    values: { name: "", source: "", size: 50, instructions: null },
    fields: (
      <>
        <TextField path="name" label="Name" withAsterisk />
        <SourceField />
        <NumberField path="size" label="Size" allowDecimal={false} description="They are drawn at random." />
        <TextField path="instructions" label="Instructions" rows={3} description="Shown beside each answer." />
      </>
    ),
    async action({ source, ...input }) {
      if (!source) throw new Error("Choose what to draw from.");
      await mutate(CreateQueue, { input: { ...input, ...JSON.parse(source) } });
    },
  });
}

/** An option's value is the part of the input that names its source, as JSON. */
function SourceField(): ReactNode {
  const { runs, traceServices = [], monitors } = useData(Sources, { withTraces: can("trace:read") }).data ?? {};
  const option = (source: object, label: string) => ({ value: JSON.stringify(source), label });
  const options = [
    ...(monitors?.nodes ?? []).map(({ id, name }) => option({ monitorId: id }, `Traces checked by ${name}`)),
    ...traceServices.map((service) => option({ service }, `Traces of ${service}`)),
    ...(runs?.nodes ?? []).map((run) => option({ runId: run.id }, describeRun(run))),
  ];
  return (
    <SelectField
      path="source"
      label="Draw from"
      withAsterisk
      options={options}
      description="Only the 50 newest runs are listed."
    />
  );
}

function describeRun(run: RunRowFragment): string {
  const parts = [run.name, describeSubject(run), dateTime(run.createdAt), count(run.counts.total, "result")];
  return parts.filter(Boolean).join(" · ");
}
