import { Group, Paper, Stack, Text, ThemeIcon } from "@mantine/core";
import { IconCheck } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import type { FirstStepsQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { LinkButton } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Page } from "../ui/page.tsx";

const Progress = graphql(`
  query FirstSteps {
    models(first: 1) { nodes { id } }
    targets(first: 1) { nodes { id testCases { totalCount } } }
  }
`);

/** The home page until something has been run. */
export function FirstSteps(): ReactNode {
  const query = useData(Progress, {});
  return (
    <Page
      title="Welcome to Proofrun"
      about="Four steps to a first result. After that, this page shows what needs attention."
    >
      <Loaded from={query}>{(progress) => <Steps steps={stepsOf(progress)} />}</Loaded>
    </Page>
  );
}

function stepsOf({ models, targets }: FirstStepsQuery) {
  const [target] = targets.nodes;
  const hasCase = !!target?.testCases.totalCount;
  return [
    {
      title: "Add a model",
      hint: "It runs agents and judges answers. An agent behind a URL, checked by plain metrics, needs none.",
      to: "/settings/models?edit=new",
      needs: "model:write" as const,
      isDone: models.nodes.length > 0,
    },
    {
      title: "Create a target",
      hint: "The agent, team or workflow that you want to test.",
      to: "/targets/new",
      needs: "target:write" as const,
      isDone: !!target,
    },
    {
      title: "Add a test case",
      hint: "A prompt, what a good answer holds, and the metrics that check it.",
      to: target && `/targets/${target.id}?edit=new`,
      needs: "test_case:write" as const,
      isDone: hasCase,
    },
    {
      title: "Run it",
      hint: "The result appears as soon as it is in.",
      to: hasCase ? `/targets/${target?.id}` : undefined,
      needs: "run:write" as const,
      isDone: false,
    },
  ];
}

function Steps({ steps }: { steps: ReturnType<typeof stepsOf> }): ReactNode {
  const next = steps.findLastIndex(({ isDone }) => isDone) + 1;
  return (
    <Stack gap="xs" maw={760}>
      {steps.map(({ title, hint, to, needs, isDone }, index) => (
        <Paper key={title} withBorder p="md">
          <Group>
            <ThemeIcon radius="xl" variant="light" color={isDone ? "green" : "gray"} fw={600}>
              {isDone ? <IconCheck size={16} role="img" aria-label="Done" /> : index + 1}
            </ThemeIcon>
            <Stack gap={0} flex="1 1 220px">
              <Text fw={600}>{title}</Text>
              <Text c="dimmed">{hint}</Text>
            </Stack>
            {to && !isDone && can(needs) && (
              <LinkButton to={to} variant={index === next ? "filled" : "default"}>
                {title}
              </LinkButton>
            )}
          </Group>
        </Paper>
      ))}
    </Stack>
  );
}
