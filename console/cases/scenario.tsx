import { List, Stack, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { unlessEmpty } from "../forms/json-field.tsx";
import type { ContentFragment } from "../generated/graphql.ts";
import { choiceName } from "../metrics/use-metrics.ts";
import { asText, count, words } from "../ui/format.ts";
import { Well } from "../ui/labelled.tsx";

// How the parts of a conversation's case read, outside its form.

export function EarlierMessages({ history }: ContentFragment): ReactNode {
  const lines = history.map(({ role, content, toolCalls, isError }) => {
    const calls = (toolCalls ?? []).map((call) => `calls ${call.name} ${asText(call.arguments)}`);
    return `${words(role)}${isError ? " (failed)" : ""}: ${[content, ...calls].filter(Boolean).join("\n")}`;
  });
  return <Well>{lines.join("\n")}</Well>;
}

export function Turns({ turns }: ContentFragment): ReactNode {
  return (
    <Well>
      <List type="ordered" fz="inherit" spacing={4}>
        {[...turns.entries()].map(([position, turn]) => {
          const expected = [
            turn.expectedOutput && `“${turn.expectedOutput}”`,
            turn.rubric,
            turn.expectedStatus && `HTTP ${turn.expectedStatus}`,
            ...turn.expectedToolCalls.map(({ name }) => name),
            ...turn.metrics.map(choiceName),
          ].filter(Boolean);
          return (
            <li key={position}>
              {turn.input}
              <Text size="xs" c="dimmed">
                {expected.length > 0 && `Expects: ${expected.join(" · ")}`}
              </Text>
            </li>
          );
        })}
      </List>
    </Well>
  );
}

export function SimulatedUser({ goal, knows, persona, maxTurns }: NonNullable<ContentFragment["user"]>): ReactNode {
  const lines = [`Goal: ${goal}`, knows && `Knows: ${knows}`, persona && `Persona: ${persona}`];
  return <Well>{[...lines.filter(Boolean), `At most ${count(maxTurns, "turn")}`].join("\n")}</Well>;
}

export function Mocks({ toolMocks }: ContentFragment): ReactNode {
  return (
    <Well code>
      <Stack gap={4}>
        {[...toolMocks.entries()].map(([position, { tool, when, result, error, times, required }]) => {
          const limits = [times && count(times, "call"), required && "required"].filter(Boolean).join(", ");
          return (
            <div key={position}>
              {position + 1}. {tool} {unlessEmpty(when) !== null && `${asText(when)} `}→{" "}
              {error === null ? asText(result) : `fails: ${error}`} {limits && `(${limits})`}
            </div>
          );
        })}
      </Stack>
    </Well>
  );
}
