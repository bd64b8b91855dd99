import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { usePolling } from "../api/follow.ts";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { graphql } from "../generated/index.ts";
import { ActionButton } from "../ui/actions.tsx";
import { DataTable } from "../ui/data-table.tsx";
import { words } from "../ui/format.ts";
import { RowTitle, TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";

const DeliveryList = graphql(`
  query Deliveries($id: ID!, $first: Int, $after: String, $last: Int, $before: String) {
    webhook(id: $id) {
      deliveries(first: $first, after: $after, last: $last, before: $before) {
        nodes { id event status runId createdAt nextAttemptAt attempts { error } }
        pageInfo { ...Paging }
      }
    }
  }
`);
const RetryDelivery = graphql(`mutation RetryDelivery($id: ID!) { retryWebhookDelivery(id: $id) { id } }`);

export function Deliveries({ id }: { id: string }): ReactNode {
  const query = useData(DeliveryList, { id, ...usePage(10) });
  usePolling();
  const retry = (id: string) => (
    <ActionButton variant="default" action={() => mutate(RetryDelivery, { id })}>
      Retry now
    </ActionButton>
  );
  return (
    <Loaded from={query}>
      {({ webhook: { deliveries } }) => (
        <>
          <DataTable
            rows={deliveries.nodes}
            empty={<Text c="dimmed">Nothing has been sent to it.</Text>}
            columns={[
              {
                title: "Delivery",
                cell: ({ status, attempts }) => <DeliveryStatus status={status} attempts={attempts} />,
              },
              {
                title: "Event",
                fill: true,
                cell: ({ event, runId, attempts }) => (
                  <RowTitle detail={attempts.at(-1)?.error}>
                    {runId ? <TextLink to={`/runs/${runId}`}>{words(event)}</TextLink> : words(event)}
                  </RowTitle>
                ),
              },
              { title: "Attempts", from: "sm", right: true, cell: ({ attempts }) => attempts.length },
              { title: "When", from: "sm", right: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
              {
                title: "Next attempt",
                right: true,
                cell: ({ nextAttemptAt }) => nextAttemptAt && <NextAttempt at={nextAttemptAt} />,
              },
              can("webhook:write") && {
                title: "Retry",
                untitled: true,
                cell: ({ id, status }) => status !== "DELIVERED" && retry(id),
              },
            ]}
          />
          <Pager page={deliveries.pageInfo} />
        </>
      )}
    </Loaded>
  );
}

/** A pending delivery that has been tried is in trouble, and says so. */
export function DeliveryStatus({ status, attempts }: { status: string; attempts: unknown[] }): ReactNode {
  return <Status status={status === "PENDING" && attempts.length > 0 ? "RETRYING" : status} />;
}

function NextAttempt({ at }: { at: string }): ReactNode {
  return Date.parse(at) - Date.now() < 60_000 ? "within a minute" : <Time at={at} />;
}
