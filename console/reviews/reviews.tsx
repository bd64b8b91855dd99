import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { ExportReviews } from "../files/export-menu.tsx";
import { graphql } from "../generated/index.ts";
import { ResultDrawer } from "../results/result-drawer.tsx";
import { metricName } from "../results/score-chips.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { ChoiceFilter } from "../ui/filters.tsx";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { useSearch } from "../ui/use-search.ts";
import { Agreement } from "./agreement.tsx";
import { Queues } from "./queues.tsx";

const ReviewList = graphql(`
  query Reviews($suiteId: ID, $agrees: Boolean, $first: Int, $after: String, $last: Int, $before: String) {
    reviews(suiteId: $suiteId, agrees: $agrees, current: true, first: $first, after: $after, last: $last, before: $before) {
      nodes { ...Verdict judgePassed caseRun { id name } }
      pageInfo { ...Paging }
    }
  }
`);

export function ReviewsPage(): ReactNode {
  return (
    <Page
      title="Reviews"
      about="People's verdicts beside Proofrun's. They change no gate, and tell you how far to trust a judge."
    >
      <Stack gap="xl">
        <Queues />
        {can("run:read") && <Reviews />}
      </Stack>
    </Page>
  );
}

export function Reviews({ suiteId }: { suiteId?: string }): ReactNode {
  const search = useSearch();
  const query = useData(ReviewList, { suiteId, agrees: search.get("show") ? false : null, ...usePage() });
  const verdict = (passed: boolean | null) => passed !== null && <Status status={passed ? "PASSED" : "FAILED"} />;
  const filter = (
    <ChoiceFilter
      param="show"
      label="Show"
      all="All reviews"
      options={[{ value: "overruled", label: "Disagreements" }]}
    />
  );
  return (
    <Stack gap="xl">
      <Agreement suiteId={suiteId} />
      <Section
        title="Latest reviews"
        about="Of runs' results. The labels of traces are exported from their queue."
        actions={
          <>
            {filter}
            <ExportReviews suiteId={suiteId} />
          </>
        }
      >
        <Loaded from={query}>
          {({ reviews }) => (
            <div>
              <DataTable
                rows={reviews.nodes}
                empty={<Empty title="No reviews here" />}
                columns={[
                  {
                    title: "Case",
                    fill: true,
                    cell: ({ caseRun, comment }) => (
                      <RowTitle to={search.link({ result: caseRun.id })} detail={comment}>
                        {caseRun.name}
                      </RowTitle>
                    ),
                  },
                  {
                    title: "Of",
                    from: "md",
                    cell: ({ metric, ...score }) => (metric ? metricName({ ...score, metric }) : "Whole result"),
                  },
                  { title: "Proofrun", cell: ({ judgePassed }) => verdict(judgePassed) },
                  { title: "Person", cell: ({ passed }) => verdict(passed) },
                  { title: "Author", from: "md", cell: ({ author }) => author },
                  { title: "When", from: "sm", right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
                ]}
              />
              <Pager page={reviews.pageInfo} />
            </div>
          )}
        </Loaded>
      </Section>
      <ResultDrawer />
    </Stack>
  );
}
