import { Button, Menu, Text } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { useData } from "../api/use-data.ts";
import { graphql } from "../generated/index.ts";
import { describeSubject } from "../runs/run-list.tsx";
import { count } from "../ui/format.ts";
import { Time } from "../ui/time.tsx";
import { comparisonPath } from "./path.ts";

const Baselines = graphql(`
  query Baselines($runId: String!, $suiteId: ID, $targetId: ID, $name: String) {
    runs(
      suiteId: $suiteId, targetId: $targetId, name: $name, statuses: [PASSED, FAILED, ERRORED]
      first: 10, after: $runId
    ) {
      nodes { ...RunRow }
    }
  }
`);

interface Props {
  runId: string;
  /** What picks out the runs of the same cases. */
  alike: { suiteId: string } | { targetId: string | undefined; name: string };
}

/** Offers the runs before this one as its baseline. */
export function CompareMenu({ runId, alike }: Props): ReactNode {
  const earlier = useData(Baselines, { runId, ...alike }).data?.runs.nodes ?? [];
  if (earlier.length === 0) return null;
  return (
    <Menu>
      <Menu.Target>
        <Button variant="default" rightSection={<IconChevronDown size={14} />}>
          Compare with
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {earlier.map((run) => (
          <Menu.Item key={run.id} component={Link} to={comparisonPath(run.id, runId)}>
            {count(run.counts.passed)} of {count(run.counts.total)} passed{" "}
            <Text span size="xs" c="dimmed">
              <Time at={run.createdAt} />
            </Text>
            <Text size="xs" c="dimmed" maw={320}>
              {describeSubject(run)}
            </Text>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
