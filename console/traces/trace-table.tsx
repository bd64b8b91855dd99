import { Badge, Button, Checkbox, Group, Stack, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import type { TraceRowFragment, TracesQueryVariables } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { count } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Pager, usePage } from "../ui/paging.tsx";
import { Status } from "../ui/status.tsx";
import { Time } from "../ui/time.tsx";
import { useMakeCases } from "./make-cases.tsx";

graphql(`fragment TraceRow on Trace { id service input output error thumbs startedAt checks { status } }`);

const Traces = graphql(`
  query Traces(
    $service: String, $threadId: String, $userId: String, $thumbs: Thumbs, $monitorId: ID, $checked: CheckStatus
    $search: String, $first: Int, $after: String, $last: Int, $before: String
  ) {
    traces(
      service: $service, threadId: $threadId, userId: $userId, thumbs: $thumbs, monitorId: $monitorId, checked: $checked
      search: $search, first: $first, after: $after, last: $last, before: $before
    ) {
      nodes { ...TraceRow }
      pageInfo { ...Paging }
    }
  }
`);

export const NO_INPUT = "No message content";

interface Props {
  filter: TracesQueryVariables;
  /** What stands above the table, beside its actions. */
  controls?: ReactNode;
  empty: ReactNode;
}

/** Traces to open, or to tick and turn into cases. */
export function TraceTable({ filter, controls, empty }: Props): ReactNode {
  const query = useData(Traces, { ...filter, ...usePage() });
  const [ticked, setTicked] = useState<string[]>([]);
  const makeCases = useMakeCases();
  const mayMake = can("test_case:write");
  const tick = ({ id, input }: TraceRowFragment) => (
    <Checkbox
      size="xs"
      aria-label={`Choose "${input?.slice(0, 80) ?? NO_INPUT}"`}
      disabled={input === null}
      checked={ticked.includes(id)}
      onChange={({ target }) => setTicked(target.checked ? [...ticked, id] : ticked.filter((other) => other !== id))}
    />
  );

  return (
    <Stack gap="xs">
      <Group gap="xs">
        {controls}
        {ticked.length > 0 && (
          <Button ml="auto" onClick={() => makeCases(ticked)}>
            Make {count(ticked.length, "case")}
          </Button>
        )}
      </Group>
      <Loaded from={query}>
        {({ traces }) => (
          <div>
            <DataTable
              rows={traces.nodes}
              empty={empty}
              columns={[
                mayMake && { title: "Chosen", untitled: true, cell: tick },
                {
                  title: "Conversation",
                  fill: true,
                  cell: ({ id, input, output, error }) => (
                    <RowTitle to={`/traces/${id}`} detail={output ?? error}>
                      {input ?? NO_INPUT}
                    </RowTitle>
                  ),
                },
                { title: "Verdicts", cell: (trace) => <Verdicts {...trace} /> },
                { title: "Service", from: "md", cell: ({ service }) => <Text c="dimmed">{service}</Text> },
                { title: "Started", from: "sm", right: true, cell: ({ startedAt }) => <Time at={startedAt} /> },
              ]}
            />
            <Pager page={traces.pageInfo} />
          </div>
        )}
      </Loaded>
    </Stack>
  );
}

/** The user's, and the worst of the monitors'. */
export function Verdicts({ thumbs, error, checks }: Pick<TraceRowFragment, "thumbs" | "error" | "checks">): ReactNode {
  const worst = ["FAILED", "ERRORED", "PASSED"].find((wanted) => checks.some(({ status }) => status === wanted));
  return (
    <Group gap={6} wrap="nowrap">
      {thumbs && <Badge color={thumbs === "UP" ? "green" : "red"}>Thumbs {thumbs.toLowerCase()}</Badge>}
      {error !== null && <Badge color="red">App error</Badge>}
      {worst && <Status status={worst} />}
    </Group>
  );
}
