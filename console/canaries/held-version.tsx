import { Alert, Group, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { mutate } from "../api/client.ts";
import { can } from "../api/viewer.ts";
import type { HeldVersionFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { ActionButton } from "../ui/actions.tsx";
import { versionName } from "../ui/format.ts";
import { LinkButton } from "../ui/links.tsx";

graphql(`fragment HeldVersion on Candidate { status reason target { id } version { id number label } }`);

const Withdraw = graphql(`mutation Withdraw($targetId: ID!) { withdrawCandidate(targetId: $targetId) { id } }`);

/** Says that a new version is not live because of its canaries. */
export function HeldVersion({ status, reason, target, version }: HeldVersionFragment): ReactNode {
  const isTesting = status === "TESTING";
  return (
    <Alert color={isTesting ? "blue" : "red"} py="xs">
      <Group gap="xs">
        <Text flex="1 1 280px">
          <b>{versionName(version)}</b> {isTesting ? "goes live once its canaries pass." : `is held back. ${reason}`}
        </Text>
        <LinkButton variant="default" to={`/targets/${target.id}/versions`}>
          See the canaries
        </LinkButton>
        {can("target:write") && (
          <ActionButton variant="default" action={() => mutate(Withdraw, { targetId: target.id })}>
            Withdraw it
          </ActionButton>
        )}
      </Group>
    </Alert>
  );
}
