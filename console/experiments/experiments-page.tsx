import type { ReactNode } from "react";
import { usePolling } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { graphql } from "../generated/index.ts";
import { PairwiseList } from "../pairwise/pairwise-list.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { LinkButton, RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Time } from "../ui/time.tsx";
import { VariantTally } from "./variant-tally.tsx";

const Experiments = graphql(`
  query Experiments($first: Int, $after: String, $last: Int, $before: String) {
    experiments(first: $first, after: $after, last: $last, before: $before) {
      nodes { id name author createdAt variants { name run { status } } }
      pageInfo { ...Paging }
    }
  }
`);

export function ExperimentsPage(): ReactNode {
  const query = useData(Experiments, usePage(20));
  usePolling();
  return (
    <Page
      title="Experiments"
      about="Models, prompts and versions side by side, on the same cases and with the same judge."
      actions={can("run:write") && <LinkButton to="/experiments/new">New experiment</LinkButton>}
    >
      <Loaded from={query}>
        {({ experiments }) => (
          <div>
            <DataTable
              rows={experiments.nodes}
              empty={<Empty title="No experiments yet" hint="Start one here, or run a suite file with a matrix." />}
              columns={[
                {
                  title: "Experiment",
                  fill: true,
                  cell: ({ id, name, variants }) => (
                    <RowTitle to={`/experiments/${id}`} detail={variants.map((each) => each.name).join(", ")}>
                      {name}
                    </RowTitle>
                  ),
                },
                { title: "Variants", cell: ({ variants }) => <VariantTally variants={variants} /> },
                { title: "By", from: "md", cell: ({ author }) => author },
                { title: "Started", from: "sm", cell: ({ createdAt }) => <Time at={createdAt} /> },
              ]}
            />
            <Pager page={experiments.pageInfo} />
          </div>
        )}
      </Loaded>
      <PairwiseList />
    </Page>
  );
}
