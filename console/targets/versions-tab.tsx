import { Group, Select, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { CanaryTable } from "../canaries/canary-table.tsx";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { versionName, words } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { usePathId, useSearch } from "../ui/use-search.ts";
import { Differences } from "./differences.tsx";
import { RollBackButton, type Version, VersionMenu } from "./version-actions.tsx";

const Versions = graphql(`
  query Versions($id: ID!, $first: Int, $after: String, $last: Int, $before: String) {
    target(id: $id) {
      versions(first: $first, after: $after, last: $last, before: $before) {
        nodes { id number label revision author createdAt isLive }
        pageInfo { ...Paging }
      }
      rollbackVersion { number label }
      candidate { status version { id } }
      candidates(first: 5) { nodes { canaries { ...CanaryRow } } }
      activations(first: 20) { nodes { id cause author reason createdAt version { number label } } }
    }
  }
`);

export function VersionsTab(): ReactNode {
  const id = usePathId();
  const search = useSearch();
  const query = useData(Versions, { id, ...usePage(20) });

  return (
    <Loaded from={query}>
      {({ target: { versions, rollbackVersion, candidate, candidates, activations } }) => (
        <Stack gap="xl">
          <Section title="Versions" actions={rollbackVersion && <RollBackButton id={id} to={rollbackVersion} />}>
            <div>
              <DataTable
                rows={versions.nodes}
                columns={[
                  {
                    title: "Version",
                    fill: true,
                    cell: (version) => (
                      <RowTitle to={search.link({ from: null, to: version.id })}>{versionName(version)}</RowTitle>
                    ),
                  },
                  {
                    title: "State",
                    untitled: true,
                    cell: (version) => {
                      if (version.isLive) return <Status status="LIVE" />;
                      return version.id === candidate?.version.id && <Status status={candidate.status} />;
                    },
                  },
                  {
                    title: "Revision",
                    from: "sm",
                    cell: ({ revision }) => (
                      <Text ff="monospace" size="xs" truncate maw={160}>
                        {revision}
                      </Text>
                    ),
                  },
                  { title: "Author", from: "md", cell: ({ author }) => author },
                  { title: "Created", right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
                  { title: "Actions", untitled: true, cell: (version) => <VersionMenu {...version} /> },
                ]}
              />
              <Pager page={versions.pageInfo} />
            </div>
          </Section>
          <Comparison versions={versions.nodes} />
          {candidates.nodes.length > 0 && (
            <Section title="Canaries">
              <CanaryTable namesSuite canaries={candidates.nodes.flatMap(({ canaries }) => canaries)} />
            </Section>
          )}
          <Section title="What went live" about="The latest changes of live version.">
            <DataTable
              rows={activations.nodes}
              columns={[
                {
                  title: "Version",
                  fill: true,
                  cell: ({ version, reason }) => <RowTitle detail={reason}>{versionName(version)}</RowTitle>,
                },
                { title: "Cause", cell: ({ cause }) => words(cause) },
                { title: "Author", from: "sm", cell: ({ author }) => author },
                { title: "When", right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
              ]}
            />
          </Section>
        </Stack>
      )}
    </Loaded>
  );
}

/** Between the URL's `from` and `to`. By default, what the newest version changed. */
function Comparison({ versions }: { versions: Version[] }): ReactNode {
  const search = useSearch();
  const to = search.get("to") ?? versions[0]?.id;
  const from = search.get("from") ?? versions[versions.findIndex(({ id }) => id === to) + 1]?.id ?? to;
  if (!from || !to || versions.length < 2) return null;
  const data = versions.map((version) => ({ value: version.id, label: versionName(version) }));
  const select = { data, size: "xs", w: 160, allowDeselect: false };
  return (
    <Section
      title="Differences"
      actions={
        <Group gap="xs" wrap="nowrap">
          <Select {...select} aria-label="From version" value={from} onChange={(from) => search.set({ from, to })} />
          →
          <Select {...select} aria-label="To version" value={to} onChange={(to) => search.set({ from, to })} />
        </Group>
      }
    >
      <Differences beforeId={from} afterId={to} />
    </Section>
  );
}
