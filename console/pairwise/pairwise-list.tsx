import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { RowTitle } from "../ui/links.tsx";
import { Section } from "../ui/page.tsx";
import { Time } from "../ui/time.tsx";

const PairwiseJudgings = graphql(`
  query PairwiseJudgings { pairwiseJudgings(first: 20) { nodes { id rubric judgeName run { name createdAt } } } }
`);

/** It stays away while there are none. */
export function PairwiseList(): ReactNode {
  const judgings = useData(PairwiseJudgings, {}).data?.pairwiseJudgings.nodes ?? [];
  if (judgings.length === 0) return null;
  return (
    <Section title="Latest pairwise judgings">
      <DataTable
        rows={judgings}
        columns={[
          {
            title: "Runs",
            fill: true,
            cell: ({ id, rubric, run }) => (
              <RowTitle to={`/pairwise/${id}`} detail={rubric}>
                {run.name}
              </RowTitle>
            ),
          },
          { title: "Judge", from: "md", cell: ({ judgeName }) => judgeName },
          { title: "Started", from: "sm", cell: ({ run }) => <Time at={run.createdAt} /> },
        ]}
      />
    </Section>
  );
}
