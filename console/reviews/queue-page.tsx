import { Grid, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import type { QueueItemFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { TracedConversation } from "../traces/conversation.tsx";
import { count } from "../ui/format.ts";
import { Disclosure, Labelled, Well } from "../ui/labelled.tsx";
import { LinkButton } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";
import { ShareBar } from "../ui/share-bar.tsx";
import { usePathId, useSearch } from "../ui/use-search.ts";
import { type Given, useLabelling } from "./labelling.ts";
import { LastVerdict, VerdictPanel } from "./verdict-panel.tsx";

graphql(`
  fragment QueueItem on QueueItem {
    id userGoal expectedOutput rubric context retrievedContext transcript { ...TraceEntry }
  }
`);
const Queue = graphql(`
  query ReviewQueue($id: ID!, $after: ID, $from: ID) {
    reviewQueue(id: $id) { name instructions size reviewedByMe next(after: $after, from: $from) { ...QueueItem } }
  }
`);
const Label = graphql(`
  mutation ReviewQueueItem($input: ReviewQueueItemInput!) { reviewQueueItem(input: $input) { id judgePassed reasons } }
`);

/** A queue's items one at a time. The server tells Proofrun's verdict only in reply to the person's. */
export function QueuePage(): ReactNode {
  const search = useSearch();
  const query = useData(Queue, { id: usePathId(), after: search.get("after"), from: search.get("from") });
  const labelling = useLabelling(query);
  const skip = (itemId: string) => search.set({ after: itemId, from: null });

  async function store(itemId: string, passed: boolean, comment: string | null): Promise<Given> {
    const { id, ...revealed } = (await mutate(Label, { input: { itemId, passed, comment } })).reviewQueueItem;
    skip(itemId);
    const goBack = () => search.set({ from: itemId, after: null });
    return { reviewId: id, summary: <Revealed passed={passed} {...revealed} />, goBack };
  }

  return (
    <Loaded from={query}>
      {({ reviewQueue: { name, instructions, size, reviewedByMe, next } }) => (
        <Page
          title={name}
          parent={{ to: "/reviews", label: "Reviews" }}
          about={`You have reviewed ${count(reviewedByMe)} of ${count(size)}`}
        >
          <ShareBar label="Your progress" total={size} shares={[{ color: "blue", amount: reviewedByMe }]} />
          <LastVerdict labelling={labelling} />
          {next ? (
            <Grid key={next.id} gap="xl">
              <Grid.Col span={{ base: 12, md: 8 }}>
                <Item {...next} />
              </Grid.Col>
              <Grid.Col span={{ base: 12, md: 4 }}>
                <VerdictPanel
                  labelling={labelling}
                  store={(...given) => store(next.id, ...given)}
                  skip={() => skip(next.id)}
                >
                  <Text fw={600}>Is this a good answer?</Text>
                  {instructions && <Text className="verbatim">{instructions}</Text>}
                </VerdictPanel>
              </Grid.Col>
            </Grid>
          ) : (
            <Empty title="You have reviewed everything here">
              <LinkButton variant="default" to="/reviews">
                Back to the queues
              </LinkButton>
            </Empty>
          )}
        </Page>
      )}
    </Loaded>
  );
}

function Item({
  transcript,
  userGoal,
  expectedOutput,
  rubric,
  context,
  retrievedContext,
}: QueueItemFragment): ReactNode {
  return (
    <Stack>
      <Labelled label="What the user wanted">{userGoal}</Labelled>
      <TracedConversation transcript={transcript} />
      <Labelled label="What a good answer contains">{expectedOutput}</Labelled>
      <Labelled label="How to grade it">{rubric}</Labelled>
      <Labelled label="Reference facts">{context.length > 0 && <Well>{context.join("\n\n")}</Well>}</Labelled>
      {!!retrievedContext?.length && (
        <Disclosure label="What the agent looked up">
          <Well>{retrievedContext.join("\n\n")}</Well>
        </Disclosure>
      )}
    </Stack>
  );
}

function Revealed(props: { passed: boolean; judgePassed: boolean | null; reasons: string[] }): ReactNode {
  const { passed, judgePassed, reasons } = props;
  const word = (verdict: boolean) => (verdict ? "passed" : "failed");
  const judges =
    judgePassed === null ? "gave no verdict" : `${word(judgePassed)} it${judgePassed === passed ? " too" : ""}`;
  return (
    <>
      <Text>
        You {word(passed)} the previous answer. Proofrun {judges}.
      </Text>
      {reasons.length > 0 && <Disclosure label="Its reasons">{reasons.join("\n")}</Disclosure>}
    </>
  );
}
