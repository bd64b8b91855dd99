import { Alert, Button, Group, List, Select, Stack } from "@mantine/core";
import { useSessionStorage } from "@mantine/hooks";
import { type ReactNode, useEffect } from "react";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { describeEvidence, shownStatus } from "../coverage/evidence.tsx";
import type { PromotionPreviewQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { words } from "../ui/format.ts";
import { LinkButton, RowTitle, TextLink } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Status } from "../ui/status.tsx";
import { usePathId, useSearch } from "../ui/use-search.ts";
import { Warnings } from "../ui/warnings.tsx";
import { PromotionHistory } from "./history.tsx";
import { askToPromote } from "./promote.tsx";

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
      targets {
        gated target { id name risk } copy { id } overwrittenCases { count names }
        evidence { status cases { ...Evidence } }
      }
    }
  }
`);

export function PromotionTab(): ReactNode {
  const id = usePathId();
  const search = useSearch();
  // The address forgets it when a blocker's link is followed, and the first project is seldom the one that was meant.
  const [lastChosen, remember] = useSessionStorage({
    key: "proofrun.promoteTo",
    defaultValue: "",
    getInitialValueInEffect: false,
  });
  const wanted = search.get("to") ?? lastChosen;
  useEffect(() => remember(wanted), [remember, wanted]);
  return (
    <Stack gap="xl">
      <Loaded from={useData(Destinations, { id })}>
        {({ target, projects }) => {
          const others = projects.nodes.filter(({ value }) => value !== target.projectId);
          const destination = others.find(({ value }) => value === wanted) ?? others[0];
          if (!destination) {
            return (
              <Empty
                title="There is no other project"
                hint="Promotion copies a tested target into another project, such as production."
              >
                {can("project:write") && <LinkButton to="/settings/projects">Add a project</LinkButton>}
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
                  value={destination.value}
                  onChange={(to) => search.set({ to })}
                />
              }
            >
              <Gate
                key={destination.value}
                targetId={id}
                projectId={destination.value}
                projectName={destination.label}
              />
            </Section>
          );
        }}
      </Loaded>
      <PromotionHistory targetId={id} />
    </Stack>
  );
}

function Gate({ projectName, ...move }: { targetId: string; projectId: string; projectName: string }): ReactNode {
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
              { title: "Coverage", cell: ({ evidence }) => <Status status={shownStatus(evidence)} /> },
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
          {can("target:write", "test_case:write") && (
            <Group justify="flex-end">
              <Button disabled={!preview.allowed} onClick={() => askToPromote(move, projectName, preview.targets)}>
                Promote
              </Button>
            </Group>
          )}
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
