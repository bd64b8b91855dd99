import { Button, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { Navigate, useNavigate } from "react-router";
import type { PagingFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { useSearch } from "./use-search.ts";

export const PAGE_SIZE = 50;

graphql(`fragment Paging on PageInfo { hasNextPage hasPreviousPage startCursor endCursor }`);

/** A connection's arguments, for the page that the URL names. */
export function usePage(size = PAGE_SIZE): { first?: number; after?: string | null; last?: number; before?: string } {
  const search = useSearch();
  const before = search.get("before");
  return before ? { last: size, before } : { first: size, after: search.get("after") };
}

export function Pager({ page, total }: { page: PagingFragment; total?: string }): ReactNode {
  const search = useSearch();
  const navigate = useNavigate();
  const turn = (cursors: { after: string | null; before: string | null }) => () => navigate(search.link(cursors));
  // An empty page gives back the cursor that it was asked for. Its rows are gone, as after deleting the last of them.
  const isPastEnd = page.endCursor === search.get("after") && !page.hasNextPage;
  const isBeforeStart = page.startCursor === search.get("before") && !page.hasPreviousPage;
  if (page.startCursor && (isPastEnd || isBeforeStart)) {
    return <Navigate replace to={search.link({ after: null, before: null })} />;
  }
  if (!page.hasNextPage && !page.hasPreviousPage) return null;
  return (
    <Group gap="xs" mt="xs">
      <Text c="dimmed" flex={1}>
        {total}
      </Text>
      <Button
        variant="default"
        disabled={!page.hasPreviousPage}
        onClick={turn({ before: page.startCursor, after: null })}
      >
        Previous
      </Button>
      <Button variant="default" disabled={!page.hasNextPage} onClick={turn({ after: page.endCursor, before: null })}>
        Next
      </Button>
    </Group>
  );
}
