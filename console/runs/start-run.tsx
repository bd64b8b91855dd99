import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import type { Owner } from "../cases/owner.ts";
import { NumberField, SelectField, SwitchField, TagsField } from "../forms/fields.tsx";
import type { StartRunInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { MaxCostField } from "../spend/max-cost-field.tsx";
import { ask } from "../ui/actions.tsx";
import { versionName } from "../ui/format.ts";

export const StartRun = graphql(`mutation StartRun($input: StartRunInput!) { run: startRun(input: $input) { id } }`);

const VersionOptions = graphql(`
  query VersionOptions($id: ID!) { target(id: $id) { versions { nodes { id number label isLive } } } }
`);

/** Asks how to run an owner's cases, and starts the run. */
export function askToRun(owner: Owner, targetId: string, onStarted: (path: string) => void): void {
  ask<StartRunInput>({
    title: "Run with options",
    submit: "Start run",
    values: { ...owner, cache: true },
    fields: (
      <>
        <VersionField path="versionId" targetId={targetId} />
        <NumberField
          path="trials"
          label="Trials"
          allowDecimal={false}
          description="How many times to run each case. Several show which are flaky."
        />
        <TagsField path="tags" label="Only cases tagged" />
        <MaxCostField of="the run" placeholder={"suiteId" in owner ? "The suite's, if it has one" : undefined} />
        <SwitchField path="cache" label="Reuse the judge's verdicts on identical questions" />
      </>
    ),
    action: async (input) => onStarted(`/runs/${(await mutate(StartRun, { input })).run.id}`),
  });
}

export function VersionField({ path, targetId }: { path: string; targetId: string }): ReactNode {
  const versions = useData(VersionOptions, { id: targetId }).data?.target.versions.nodes ?? [];
  const options = versions
    .filter(({ isLive }) => !isLive)
    .map((version) => ({ value: version.id, label: versionName(version) }));
  return <SelectField path={path} label="Version" none="The live version" options={options} />;
}
