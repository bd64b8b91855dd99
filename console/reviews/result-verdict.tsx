import { Group, Radio, Stack } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import type { PagingFragment, ResultFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { metricName } from "../results/score-chips.tsx";
import { useSearch } from "../ui/use-search.ts";
import { useKeys } from "./keys.ts";
import type { Given, Labelling } from "./labelling.ts";
import { Key, VerdictPanel } from "./verdict-panel.tsx";

const CreateReview = graphql(`
  mutation CreateReview($input: CreateReviewInput!) { createReview(input: $input) { id } }
`);

interface Props {
  result: ResultFragment;
  page: PagingFragment;
  labelling: Labelling;
}

/** Takes a verdict on one of a run's results, or on the score that the URL's `of` names, and moves on. */
export function ResultVerdict({ result, page, labelling }: Props): ReactNode {
  const search = useSearch();
  const scores = result.scores.filter(({ status }) => status !== "SKIPPED");
  const subjects = ["", ...scores.map(metricName)];
  const score = scores.find((each) => metricName(each) === search.get("of"));
  const pick = (of: string) => labelling.move(() => search.set({ of }));
  useKeys(Object.fromEntries(subjects.slice(0, 10).map((of, key) => [key, () => pick(of)])));

  const next = () => search.set({ after: page.endCursor, before: null });
  const previous = () => search.set({ before: page.startCursor, after: null });
  async function store(passed: boolean, comment: string | null): Promise<Given> {
    const of = { metric: score?.metric, label: score?.label, step: score?.step, turn: score?.turn };
    const { createReview } = await mutate(CreateReview, { input: { caseRunId: result.id, ...of, passed, comment } });
    next();
    const summary = `You ${passed ? "passed" : "failed"} ${score ? `${metricName(score)} of ` : ""}“${result.name}”.`;
    // `search` still has this result's parameters, so changing none of them leads back here.
    return { reviewId: createReview.id, summary, goBack: () => search.set({}) };
  }

  return (
    <VerdictPanel labelling={labelling} store={store} skip={next} previous={page.hasPreviousPage ? previous : null}>
      <Radio.Group label="Your verdict on" value={score ? metricName(score) : ""} onChange={pick}>
        <Stack gap={6} mt={6}>
          {subjects.map((subject, key) => (
            <Group key={subject} justify="space-between" wrap="nowrap">
              <Radio size="xs" value={subject} label={subject || "The whole result"} />
              {key < 10 && <Key name={String(key)} />}
            </Group>
          ))}
        </Stack>
      </Radio.Group>
    </VerdictPanel>
  );
}
