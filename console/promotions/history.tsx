import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Time } from "../ui/time.tsx";
import { useSearch } from "../ui/use-search.ts";
import { PromotedTarget } from "./record.tsx";

const Promotions = graphql(`
  query Promotions($targetId: ID!, $first: Int, $after: String, $last: Int, $before: String) {
    promotions(targetId: $targetId, first: $first, after: $after, last: $last, before: $before) {
      nodes {
        id author reason createdAt fromProjectName toProjectName
        targets { ...Promoted }
      }
      pageInfo { ...Paging }
    }
  }
`);

export function PromotionHistory({ targetId }: { targetId: string }): ReactNode {
  const search = useSearch();
  const opened = search.get("promotion");
  return (
    <Section title="Past promotions" about="Choose one to see the evidence that it went by.">
      <Loaded from={useData(Promotions, { targetId, ...usePage() })}>
        {({ promotions }) => (
          <div>
            <DataTable
              rows={promotions.nodes}
              below={({ id, targets }) =>
                id === opened && (
                  <Stack>
                    {targets.map((each) => (
                      <PromotedTarget key={each.targetId} {...each} />
                    ))}
                  </Stack>
                )
              }
              empty={<Empty title="It has not been promoted" />}
              columns={[
                {
                  title: "Promotion",
                  fill: true,
                  cell: ({ id, targets, reason, fromProjectName, toProjectName }) => {
                    const copied = targets.map(
                      ({ name, versionNumber, outcome }) => `${name} v${versionNumber} (${outcome.toLowerCase()})`,
                    );
                    return (
                      <RowTitle
                        to={search.link({ promotion: id === opened ? null : id })}
                        detail={[reason, ...copied].filter(Boolean).join(" · ")}
                      >
                        {fromProjectName} → {toProjectName}
                      </RowTitle>
                    );
                  },
                },
                { title: "Author", from: "sm", cell: ({ author }) => author },
                { title: "When", right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
              ]}
            />
            <Pager page={promotions.pageInfo} />
          </div>
        )}
      </Loaded>
    </Section>
  );
}
