import { Button, Group } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import type { ListedQueueFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { confirm, MoreMenu } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { count } from "../ui/format.ts";
import { LinkButton, RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { useSearch } from "../ui/use-search.ts";
import { askForQueue } from "./new-queue.tsx";
import { Progress } from "./queue-progress.tsx";

graphql(`fragment ListedQueue on ReviewQueue { id name instructions size reviewedByMe }`);

const QueueList = graphql(`
  query ReviewQueues($after: String) {
    reviewQueues(first: 10, after: $after) { nodes { ...ListedQueue } pageInfo { ...Paging } }
  }
`);
const DeleteQueue = graphql(`mutation DeleteReviewQueue($id: ID!) { deleteReviewQueue(id: $id) }`);

export function Queues(): ReactNode {
  const search = useSearch();
  // The list of reviews below has the usual parameters for its pages.
  const after = search.get("olderThan");
  const query = useData(QueueList, { after });
  const opened = search.get("queue");
  const mayManage = can("review:write", "run:read");
  const hint = mayManage
    ? "Draw a sample of a run or of traces for people to label."
    : "When someone makes one, it appears here.";
  return (
    <Section
      title="Queues"
      about="Random samples to label. Proofrun's verdict stays hidden until you have given yours."
      actions={mayManage && <Button onClick={askForQueue}>New queue</Button>}
    >
      <Loaded from={query}>
        {({ reviewQueues: { nodes, pageInfo } }) => (
          <>
            <DataTable
              rows={nodes}
              empty={<Empty title="No queues yet" hint={hint} />}
              below={(queue) => queue.id === opened && <Progress {...queue} />}
              columns={[
                {
                  title: "Queue",
                  fill: true,
                  cell: ({ id, name, instructions }) => (
                    <RowTitle to={search.link({ queue: id === opened ? null : id })} detail={instructions}>
                      {name}
                    </RowTitle>
                  ),
                },
                {
                  title: "By you",
                  right: true,
                  cell: ({ reviewedByMe, size }) => `${count(reviewedByMe)} of ${count(size)}`,
                },
                { title: "Actions", untitled: true, right: true, cell: (queue) => <Actions {...queue} /> },
              ]}
            />
            {(after || pageInfo.hasNextPage) && (
              <Group gap="xs" justify="flex-end">
                {after && (
                  <LinkButton variant="default" to={search.link({ olderThan: null })}>
                    Newest
                  </LinkButton>
                )}
                {pageInfo.hasNextPage && (
                  <LinkButton variant="default" to={search.link({ olderThan: pageInfo.endCursor })}>
                    Older
                  </LinkButton>
                )}
              </Group>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Actions({ id, name, size, reviewedByMe }: ListedQueueFragment): ReactNode {
  const search = useSearch();
  const text = "The reviews that were given in it stay.";
  const remove = () =>
    confirm({ title: `Delete ${name}?`, text, submit: "Delete queue", action: () => mutate(DeleteQueue, { id }) });
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      <LinkButton variant="subtle" visibleFrom="sm" to={search.link({ queue: search.get("queue") === id ? null : id })}>
        Progress
      </LinkButton>
      {can("review:write") && reviewedByMe < size && (
        <LinkButton variant="default" to={`/reviews/queues/${id}`}>
          {reviewedByMe > 0 ? "Continue" : "Start"}
        </LinkButton>
      )}
      <MoreMenu
        of={name}
        actions={[can("review:write", "run:read") && { label: "Delete", danger: true, action: remove }]}
      />
    </Group>
  );
}
