import { Button, Group, Kbd, Paper, Radio, Stack, Textarea } from "@mantine/core";
import { type HotkeyItem, useHotkeys } from "@mantine/hooks";
import { type ReactNode, useRef, useState } from "react";
import { mutate } from "../api/client.ts";
import type { PagingFragment, ResultFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { metricName } from "../results/score-chips.tsx";
import { attempt } from "../ui/actions.tsx";
import { useSearch } from "../ui/use-search.ts";

const CreateReview = graphql(`
  mutation CreateReview($input: CreateReviewInput!) { createReview(input: $input) { id } }
`);

/** Takes a verdict on one result, or on the score that the URL's `of` names, and moves on. */
export function VerdictPanel({ result, page }: { result: ResultFragment; page: PagingFragment }): ReactNode {
  const search = useSearch();
  const comment = useRef<HTMLTextAreaElement>(null);
  // Stays on until the next result replaces this panel, so that a second key press cannot land on this one.
  const [isSent, setSent] = useState(false);
  const scores = result.scores.filter(({ status }) => status !== "SKIPPED");
  const subjects = ["", ...scores.map(metricName)];
  const score = scores.find((each) => metricName(each) === search.get("of"));

  const next = () => search.set({ after: page.endCursor, before: null });
  const previous = () => page.hasPreviousPage && search.set({ before: page.startCursor, after: null });
  const decide = (passed: boolean) => () =>
    isSent ||
    attempt(async () => {
      setSent(true);
      const input = {
        caseRunId: result.id,
        metric: score?.metric,
        label: score?.label,
        step: score?.step,
        turn: score?.turn,
        passed,
        comment: comment.current?.value || null,
      };
      await mutate(CreateReview, { input }).then(next, (error) => {
        setSent(false);
        throw error;
      });
    });

  const pickSubject = subjects.slice(0, 10).map((of, key): HotkeyItem => [String(key), () => search.set({ of })]);
  const focusComment = () => comment.current?.focus();
  useHotkeys(
    [["p", decide(true)], ["f", decide(false)], ["j", next], ["k", previous], ["c", focusComment], ...pickSubject],
    ["TEXTAREA"],
  );

  return (
    <Paper withBorder p="md" pos="sticky" top={16}>
      <Stack gap="sm">
        <Radio.Group
          label="Your verdict on"
          value={score ? metricName(score) : ""}
          onChange={(of) => search.set({ of })}
        >
          <Stack gap={6} mt={6}>
            {subjects.map((subject, key) => (
              <Group key={subject} justify="space-between" wrap="nowrap">
                <Radio size="xs" value={subject} label={subject || "The whole result"} />
                {key < 10 && <Key name={String(key)} />}
              </Group>
            ))}
          </Stack>
        </Radio.Group>
        <Textarea
          ref={comment}
          aria-label="Comment"
          placeholder="Comment (C to write, Esc to leave)"
          autosize
          minRows={2}
          onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
        />
        <Group grow gap="xs">
          <Button
            color="green"
            variant="light"
            disabled={isSent}
            onClick={decide(true)}
            rightSection={<Key name="P" />}
          >
            Pass
          </Button>
          <Button color="red" variant="light" disabled={isSent} onClick={decide(false)} rightSection={<Key name="F" />}>
            Fail
          </Button>
        </Group>
        <Group grow gap="xs">
          <Button variant="default" disabled={!page.hasPreviousPage} onClick={previous} rightSection={<Key name="K" />}>
            Previous
          </Button>
          <Button variant="default" onClick={next} rightSection={<Key name="J" />}>
            Skip
          </Button>
        </Group>
      </Stack>
    </Paper>
  );
}

function Key({ name }: { name: string }): ReactNode {
  return (
    <Kbd size="xs" py={0} visibleFrom="sm">
      {name}
    </Kbd>
  );
}
