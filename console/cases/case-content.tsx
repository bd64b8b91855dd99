import { Group, List, SimpleGrid, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { unlessEmpty } from "../forms/json-field.tsx";
import type { ChoiceFragment, ContentFragment } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { choiceName, useMetrics } from "../metrics/use-metrics.ts";
import { asText } from "../ui/format.ts";
import { Labelled, Well } from "../ui/labelled.tsx";
import { Tag } from "../ui/status.tsx";
import { EarlierMessages, Mocks, SimulatedUser, Turns } from "./scenario.tsx";

graphql(`
  fragment Content on CaseContent {
    key name input expectedOutput context rubric expectedStatus variables toolResults mustPass tags
    history { role content toolCallId isError toolCalls { id name arguments } }
    turns { input expectedOutput context rubric expectedStatus expectedToolCalls { name arguments } metrics { ...Choice } }
    user { goal knows persona maxTurns model }
    toolMocks { tool when result error times required }
    expectedToolCalls { name arguments }
    metrics { ...Choice }
  }
`);

/** What a case sends, what it expects and how it is graded. */
export function CaseContent({ content }: { content: ContentFragment }): ReactNode {
  const { input, turns, user, history, toolMocks, context, expectedToolCalls, metrics } = content;
  const json = (value: unknown) => unlessEmpty(value) !== null && <Well code>{asText(value)}</Well>;
  return (
    <SimpleGrid type="container" cols={{ base: 1, "560px": 2 }} verticalSpacing="sm">
      <Labelled label="Turns">{turns.length > 0 && <Turns {...content} />}</Labelled>
      <Labelled label="Simulated user">{user && <SimulatedUser {...user} />}</Labelled>
      <Labelled label={user ? "Opening line" : "Input Prompt"}>{input && <Well>{input}</Well>}</Labelled>
      <Labelled label="Expected Output">{content.expectedOutput && <Well>{content.expectedOutput}</Well>}</Labelled>
      <Labelled label="Earlier messages">{history.length > 0 && <EarlierMessages {...content} />}</Labelled>
      <Labelled label="Expected Tool Calls">
        {expectedToolCalls.length > 0 && <Calls calls={expectedToolCalls} />}
      </Labelled>
      <Labelled label="Expected status">{content.expectedStatus}</Labelled>
      <Labelled label="Rubric">{content.rubric}</Labelled>
      <Labelled label="Pass thresholds">{metrics.length > 0 && <Thresholds choices={metrics} />}</Labelled>
      <Labelled label="Context">
        {context.length > 0 && <Well>{context.map((fact) => `• ${fact}`).join("\n")}</Well>}
      </Labelled>
      <Labelled label="Variables">{json(content.variables)}</Labelled>
      <Labelled label="Tool mocks">{toolMocks.length > 0 && <Mocks {...content} />}</Labelled>
      <Labelled label="Canned tool results">{json(content.toolResults)}</Labelled>
    </SimpleGrid>
  );
}

interface Call {
  name: string;
  arguments?: unknown;
  agent?: string | null;
  executed?: boolean | null;
}

export function Calls({ calls }: { calls: Call[] }): ReactNode {
  return (
    <List type="ordered" fz="xs" ff="monospace" p={0} style={{ listStylePosition: "inside" }}>
      {[...calls.entries()].map(([position, call]) => (
        <li key={position}>
          {call.name}
          <Text span inherit c="dimmed">
            {call.arguments != null && ` ${asText(call.arguments)}`}
            {call.agent && ` by ${call.agent}`}
          </Text>
          {call.executed && " (really ran)"}
        </li>
      ))}
    </List>
  );
}

export function Thresholds({ choices }: { choices: ChoiceFragment[] }): ReactNode {
  const metrics = useMetrics();
  return (
    <Group gap={6}>
      {choices.map(({ name, label, threshold, options }) => (
        <span key={choiceName({ name, label })}>
          <Tag>
            {choiceName({ name, label })} ≥{" "}
            {threshold ?? metrics.find((metric) => metric.name === name)?.defaultThreshold ?? "default"}
          </Tag>
          {unlessEmpty(options) !== null && (
            <Text span size="xs" c="dimmed" ff="monospace" ml={6}>
              {asText(options)}
            </Text>
          )}
        </span>
      ))}
    </Group>
  );
}
