import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { load, mutate } from "../api/client.ts";
import { can } from "../api/viewer.ts";
import { TextField } from "../forms/fields.tsx";
import type { SuiteRowFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { askToRun, StartRun } from "../runs/start-run.tsx";
import { ActionButton, ask, confirm, MoreMenu } from "../ui/actions.tsx";
import { count } from "../ui/format.ts";

const Impact = graphql(`
  query DeletionImpact($id: ID!) { suite(id: $id) { deletionImpact { testCases runs unfinishedRuns reviews } } }
`);
const CloneSuite = graphql(`
  mutation CloneSuite($id: ID!, $input: CloneSuiteInput!) { cloneSuite(id: $id, input: $input) { id } }
`);
const ArchiveSuite = graphql(`mutation ArchiveSuite($id: ID!) { archiveSuite(id: $id) { id } }`);
const RestoreSuite = graphql(`mutation RestoreSuite($id: ID!) { restoreSuite(id: $id) { id } }`);
const DeleteSuite = graphql(`mutation DeleteSuite($id: ID!) { deleteSuite(id: $id) }`);

export function SuiteActions({ id, name, status, target }: SuiteRowFragment): ReactNode {
  const navigate = useNavigate();
  const isActive = status === "ACTIVE";
  const mayRun = isActive && can("run:write");
  const mayEdit = can("eval_suite:write");
  const run = async () => navigate(`/runs/${(await mutate(StartRun, { input: { suiteId: id } })).run.id}`);
  const clone = () =>
    ask({
      title: `Clone ${name}`,
      text: "The copy has this suite's policy, but none of its cases or runs. Its schedule and its canary are off.",
      submit: "Clone",
      values: {},
      fields: <TextField path="name" label="Name" placeholder={`${name} (copy)`} />,
      action: async (input) => navigate(`/suites/${(await mutate(CloneSuite, { id, input })).cloneSuite.id}`),
    });

  async function remove() {
    const { testCases, runs, unfinishedRuns, reviews } = (await load(Impact, { id })).suite.deletionImpact;
    const lost = `${count(testCases, "test case")}, ${count(runs, "run")} and ${count(reviews, "review")}`;
    const stopped = unfinishedRuns > 0 ? ` ${count(unfinishedRuns, "unfinished run")} will be stopped.` : "";
    confirm({
      title: `Delete ${name}?`,
      text: `This deletes ${lost}, for good.${stopped} To keep them, archive the suite instead.`,
      submit: "Delete suite",
      action: () => mutate(DeleteSuite, { id }).then(() => navigate("/suites")),
    });
  }

  return (
    <>
      {mayRun && <ActionButton action={run}>Run suite</ActionButton>}
      {mayEdit && !isActive && <ActionButton action={() => mutate(RestoreSuite, { id })}>Restore</ActionButton>}
      <MoreMenu
        of={name}
        actions={[
          mayRun &&
            !!target && { label: "Run with options", action: () => askToRun({ suiteId: id }, target.id, navigate) },
          mayRun && { label: "New experiment", action: () => navigate(`/experiments/new?cases=${id}`) },
          mayEdit && { label: "Clone", action: clone },
          mayEdit && isActive && { label: "Archive", action: () => mutate(ArchiveSuite, { id }) },
          mayEdit && { label: "Delete", danger: true, action: remove },
        ]}
      />
    </>
  );
}
