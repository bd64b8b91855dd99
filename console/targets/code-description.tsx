import { Code, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { CodeFragment } from "../generated/graphql.ts";
import { words } from "../ui/format.ts";
import { Labelled } from "../ui/labelled.tsx";

/** It is shown and not edited, because a runner serves only what its own file says. */
export function CodeDescription({ kind, source, guard, allowTools, model, ...code }: CodeFragment): ReactNode {
  return (
    <>
      <Text size="sm" c="dimmed">
        This agent runs where its code is, while <Code>proofrun connect FILE</Code> is attached at its revision. To
        change it, edit its suite file and publish that again.
      </Text>
      <SimpleGrid cols={{ base: 1, sm: 2 }}>
        <Labelled label={kind === "URL" ? "Local URL" : words(kind)}>{source}</Labelled>
        <Labelled label="Tools that really run">
          {guard ? allowTools.join(", ") || "None" : "All of them: it is not guarded"}
        </Labelled>
        <Labelled label="Model">{model ?? "The one that its code asks for"}</Labelled>
        <Labelled label="Calls at once">{code.concurrency}</Labelled>
        <Labelled label="If its runner is lost during a call">
          {code.safeToRepeat ? "The call is made again" : "The case errors"}
        </Labelled>
      </SimpleGrid>
    </>
  );
}
