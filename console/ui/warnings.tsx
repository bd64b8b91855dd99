import { Alert, List, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { graphql } from "../generated/index.ts";
import { count } from "./format.ts";

graphql(`fragment Warned on RunWarning { message caseCount caseKeys }`);

interface Warning {
  message: string;
  caseCount?: number;
  caseKeys?: string[];
}

/** Shows nothing when there are none. */
export function Warnings({ warnings }: { warnings: Warning[] }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Alert color="yellow" title={count(warnings.length, "warning")}>
      <List size="sm" listStyleType="disc">
        {warnings.map(({ message, caseCount = 0, caseKeys = [] }) => (
          <li key={message}>
            {message}
            {caseCount > 0 && (
              <Text size="xs">
                {count(caseCount, "case")}: {caseKeys.join(", ")}
                {caseCount > caseKeys.length && " and more"}
              </Text>
            )}
          </li>
        ))}
      </List>
    </Alert>
  );
}
