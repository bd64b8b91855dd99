import { Group, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { ExportReviews } from "../files/export-menu.tsx";
import { graphql } from "../generated/index.ts";
import { count, percent, score } from "../ui/format.ts";
import { Loaded } from "../ui/loaded.tsx";
import { ShareBar } from "../ui/share-bar.tsx";

const QueueProgress = graphql(`
  query QueueProgress($id: ID!) {
    reviewQueue(id: $id) {
      progress { authorId author reviewed }
      agreement { reviewCount kappa falsePasses falseFailures agreement { value low high } }
    }
  }
`);

export function Progress({ id, size }: { id: string; size: number }): ReactNode {
  return (
    <Loaded from={useData(QueueProgress, { id })}>
      {({ reviewQueue: { progress, agreement: found } }) => (
        <Stack gap="xs" role="group" aria-label="Progress">
          {progress.length === 0 && <Text c="dimmed">Nobody has started. Invite reviewers under Settings.</Text>}
          {progress.map(({ authorId, author, reviewed }) => (
            <Group key={authorId} wrap="nowrap">
              <Text w={180} truncate>
                {author}
              </Text>
              <ShareBar
                label={`Progress of ${author}`}
                total={size}
                shares={[{ color: "blue", amount: reviewed }]}
                width={160}
              />
              <Text flex="none">
                {count(reviewed)} of {count(size)}
              </Text>
            </Group>
          ))}
          {found && (
            <Text c="dimmed">
              Proofrun agrees with {percent(found.agreement.value)} of {can("run:read") ? "the" : "your"}{" "}
              {count(found.reviewCount, "blind label")} (95% interval {percent(found.agreement.low)} to{" "}
              {percent(found.agreement.high)}, kappa {score(found.kappa)}). It passed {count(found.falsePasses)} that a
              person failed, and failed {count(found.falseFailures)} that a person passed.
            </Text>
          )}
          {can("run:read") && (
            <div>
              <ExportReviews queueId={id} />
            </div>
          )}
        </Stack>
      )}
    </Loaded>
  );
}
