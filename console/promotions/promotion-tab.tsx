import { Alert, Button, Group, List, Select, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { describeEvidence } from "../coverage/evidence.tsx";
import { TextField } from "../forms/fields.tsx";
import type { PromotionPreviewQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ask, notify } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { words } from "../ui/format.ts";
import { LinkButton, RowTitle, TextLink } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Status } from "../ui/status.tsx";
import { usePathId, useSearch } from "../ui/use-search.ts";
import { Warnings } from "../ui/warnings.tsx";
import { PromotionHistory } from "./history.tsx";

const Destinations = graphql(`
  query Destinations($id: ID!) {
    target(id: $id) { projectId } projects(first: 1000) { nodes { value: id label: name } }
  }
`);
const Preview = graphql(`
  query PromotionPreview($targetId: ID!, $projectId: ID!) {
    promotionPreview(targetId: $targetId, projectId: $projectId) {
      allowed
      warnings { ...Warned }
      blockers { message suiteId target { id } }
      targets { gated target { id name risk } copy { id } evidence { status cases { ...Evidence } } }
    }
  }
`);
const Promote = graphql(`
  mutation Promote($input: PromoteTargetInput!) { promoteTarget(input: $input) { targetName toProjectName } }
`);

export function PromotionTab(): ReactNode {
  const id = usePathId();
  const search = useSearch();
  return (
    <Stack gap="xl">
      <Loaded from={useData(Destinations, { id })}>
        {({ target, projects }) => {
          const others = projects.nodes.filter(({ value }) => value !== target.projectId);
          const projectId = search.get("to") ?? others[0]?.value;
          if (!projectId) {
            return (
              <Empty
                title="There is no other project"
                hint="Promotion copies a tested target into another project, such as production."
              >
                <LinkButton to="/settings/projects">Add a project</LinkButton>
              </Empty>
            );
          }
          return (
            <Section
              title="Promote"
              about="Copies the live version, the targets that it depends on and their cases into another project."
              actions={
                <Select
                  size="xs"
                  aria-label="To project"
                  allowDeselect={false}
                  data={others}
                  value={projectId}
                  onChange={(to) => search.set({ to })}
                />
              }
            >
              <Gate key={projectId} targetId={id} projectId={projectId} />
            </Section>
          );
        }}
      </Loaded>
      <PromotionHistory targetId={id} />
    </Stack>
  );
}

function Gate(move: { targetId: string; projectId: string }): ReactNode {
  const promote = () =>
    ask({
      title: "Promote",
      submit: "Promote",
      values: move,
      fields: <TextField path="reason" label="Reason" rows={2} description="Kept in the record, with the evidence." />,
      async action(input) {
        const { targetName, toProjectName } = (await mutate(Promote, { input })).promoteTarget;
        notify(`Promoted ${targetName} to ${toProjectName}.`);
      },
    });
  return (
    <Loaded from={useData(Preview, move)}>
      {({ promotionPreview: preview }) => (
        <>
          {preview.allowed ? <Alert color="green" title="Nothing is in the way" /> : <Blockers {...preview} />}
          <Warnings warnings={preview.warnings} />
          <DataTable
            rows={preview.targets}
            keyOf={({ target }) => target.id}
            columns={[
              { title: "Coverage", cell: ({ evidence }) => <Status status={evidence.status} /> },
              {
                title: "Target",
                fill: true,
                cell: ({ target, evidence }) => (
                  <RowTitle to={`/targets/${target.id}`} detail={describeEvidence(evidence.cases)}>
                    {target.name}
                  </RowTitle>
                ),
              },
              { title: "Risk", from: "sm", cell: ({ target }) => words(target.risk) },
              { title: "Passing tests", from: "sm", cell: ({ gated }) => (gated ? "Required" : "Not required") },
              {
                title: "Copy",
                cell: ({ copy }) => (copy ? <TextLink to={`/targets/${copy.id}`}>Exists</TextLink> : "New"),
              },
            ]}
          />
          <Group justify="flex-end">
            <Button disabled={!preview.allowed} onClick={promote}>
              Promote
            </Button>
          </Group>
        </>
      )}
    </Loaded>
  );
}

function Blockers({ blockers }: PromotionPreviewQuery["promotionPreview"]): ReactNode {
  return (
    <Alert color="red" title="Promotion is blocked">
      <List size="sm" listStyleType="disc">
        {blockers.map(({ message, suiteId, target }) => (
          <li key={message}>
            {message}{" "}
            <TextLink to={suiteId ? `/suites/${suiteId}` : `/targets/${target.id}`}>
              {suiteId ? "Open the suite" : "Open its tests"}
            </TextLink>
          </li>
        ))}
      </List>
    </Alert>
  );
}
