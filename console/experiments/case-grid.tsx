import { Badge } from "@mantine/core";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useData } from "../api/use-data.ts";
import type { ExperimentCasesQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { CountFilter } from "../ui/filters.tsx";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { colorOf } from "../ui/status.tsx";
import { useSearch } from "../ui/use-search.ts";

const ExperimentCases = graphql(`
  query ExperimentCases($id: ID!, $only: Boolean!, $first: Int, $after: String, $last: Int, $before: String) {
    experiment(id: $id) {
      all: cases(first: 0) { totalCount }
      disputed: cases(first: 0, onlyDisagreements: true) { totalCount }
      cases(onlyDisagreements: $only, first: $first, after: $after, last: $last, before: $before) {
        nodes { key name cells { passed failed undecided worstTrialId } }
        pageInfo { ...Paging }
      }
    }
  }
`);

type Row = ExperimentCasesQuery["experiment"]["cases"]["nodes"][number];

export function CaseGrid({ id, variants }: { id: string; variants: { letter: string }[] }): ReactNode {
  const shown = useSearch().get("show") === "disagreements" ? "disagreements" : "all";
  const query = useData(ExperimentCases, { id, only: shown === "disagreements", ...usePage() });
  const columns = variants.map(
    ({ letter }, place): Column<Row> => ({
      title: letter,
      cell: ({ cells }) => cells[place] && <Cell {...cells[place]} />,
    }),
  );
  return (
    <Loaded from={query}>
      {({ experiment: { all, disputed, cases } }) => (
        <Section
          title="Cases"
          actions={
            <CountFilter
              label="Which cases"
              value={shown}
              choices={[
                { value: "all", label: "All", amount: all.totalCount },
                { value: "disagreements", label: "Disagreements", amount: disputed.totalCount },
              ]}
            />
          }
        >
          <DataTable
            rows={cases.nodes}
            keyOf={({ key }) => key}
            empty={<Empty title="The variants agree on every case" />}
            columns={[{ title: "Case", fill: true, cell: ({ name }) => <RowTitle>{name}</RowTitle> }, ...columns]}
          />
          <Pager page={cases.pageInfo} />
        </Section>
      )}
    </Loaded>
  );
}

function Cell({ passed, failed, undecided, worstTrialId }: Row["cells"][number]): ReactNode {
  const search = useSearch();
  const trials = passed + failed + undecided;
  const [status, word] =
    failed > 0 ? ["FAILED", "Failed"] : undecided > 0 ? ["ERRORED", "No verdict"] : ["PASSED", "Passed"];
  return (
    <Badge
      component={Link}
      to={search.link({ result: worstTrialId })}
      preventScrollReset
      color={colorOf(status)}
      style={{ cursor: "pointer" }}
    >
      {trials > 1 ? `${passed} of ${trials}` : word}
    </Badge>
  );
}
