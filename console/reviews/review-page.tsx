import { Divider, Grid, Group, Stack, Title } from "@mantine/core";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { CaseContent } from "../cases/case-content.tsx";
import { enumOptions } from "../forms/fields.tsx";
import type { CaseRunStatus } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { Result } from "../results/result.tsx";
import { ChoiceFilter } from "../ui/filters.tsx";
import { count } from "../ui/format.ts";
import { LinkButton } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { usePathId, useSearch } from "../ui/use-search.ts";
import { Agreement } from "./agreement.tsx";
import { useLabelling } from "./labelling.ts";
import { ResultVerdict } from "./result-verdict.tsx";
import { LastVerdict } from "./verdict-panel.tsx";

const ResultsToReview = graphql(`
  query ResultsToReview(
    $id: ID!, $statuses: [CaseRunStatus!], $reviewed: Boolean
    $first: Int, $after: String, $last: Int, $before: String
  ) {
    run(id: $id) {
      name
      done: caseRuns(statuses: $statuses, reviewedByMe: true) { totalCount }
      all: caseRuns(statuses: $statuses) { totalCount }
      caseRuns(statuses: $statuses, reviewedByMe: $reviewed, first: $first, after: $after, last: $last, before: $before) {
        nodes { ...Content ...Result }
        pageInfo { ...Paging }
      }
    }
  }
`);

const REVIEWABLE: CaseRunStatus[] = ["FAILED", "PASSED", "ERRORED"];

/** A run's results one at a time, as a list whose pages have one item. */
export function ReviewPage(): ReactNode {
  const id = usePathId();
  const search = useSearch();
  const statuses = REVIEWABLE.filter((status) => (search.get("status") ?? status) === status);
  const query = useData(ResultsToReview, { id, statuses, reviewed: search.get("show") ? false : null, ...usePage(1) });
  const labelling = useLabelling(query);
  return (
    <Loaded from={query}>
      {({ run: { name, done, all, caseRuns } }) => (
        <Page
          title="Review"
          parent={{ to: `/runs/${id}`, label: name }}
          about={`You have reviewed ${count(done.totalCount)} of ${count(all.totalCount)}`}
          actions={
            <>
              <ChoiceFilter param="status" label="Outcome" all="Any outcome" options={enumOptions(REVIEWABLE)} />
              <ChoiceFilter
                param="show"
                label="Show"
                all="Reviewed or not"
                options={[{ value: "unreviewed", label: "Not reviewed by me" }]}
              />
            </>
          }
        >
          <LastVerdict labelling={labelling} />
          {caseRuns.nodes.length === 0 && (
            <Empty title="Nothing more to review">
              <LinkButton variant="default" to={search.link({ after: null, before: null })}>
                Go to the first result
              </LinkButton>
            </Empty>
          )}
          {caseRuns.nodes.map((result) => (
            <Grid key={result.id} gap="xl">
              <Grid.Col span={{ base: 12, md: 8 }}>
                <Stack>
                  <Group gap="xs">
                    <Title order={2} className="verbatim">
                      {result.name}
                    </Title>
                    <Status status={result.status} />
                  </Group>
                  <CaseContent content={result} />
                  <Divider />
                  <Result result={result} />
                </Stack>
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 4 }}>
                {can("review:write") && (
                  <ResultVerdict result={result} page={caseRuns.pageInfo} labelling={labelling} />
                )}
              </Grid.Col>
            </Grid>
          ))}
          <Agreement runId={id} />
        </Page>
      )}
    </Loaded>
  );
}
