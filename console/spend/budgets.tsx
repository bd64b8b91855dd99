import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { can } from "../api/viewer.ts";
import { graphql } from "../generated/index.ts";
import { DataTable } from "../ui/data-table.tsx";
import { cost, percent } from "../ui/format.ts";
import { RowTitle, TextLink } from "../ui/links.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";
import { ShareBar } from "../ui/share-bar.tsx";

const ModelBudgets = graphql(`
  query ModelBudgets { models(first: 1000) { nodes { id name monthlyBudget spentThisMonth isOverBudget } } }
`);

/** The share of a budget, in percent, at which webhooks are warned. */
const WARNED_AT = 80;

export function Budgets(): ReactNode {
  const query = useData(ModelBudgets, {});
  const none = (
    <Text c="dimmed">
      No model has a monthly budget.{" "}
      {can("model:write") && <TextLink to="/settings/models">Set one under Models.</TextLink>}
    </Text>
  );
  return (
    <Section title="Budgets">
      <Loaded from={query}>
        {({ models }) => (
          <DataTable
            rows={models.nodes.flatMap(({ monthlyBudget: budget, ...model }) =>
              budget ? { ...model, budget, share: (model.spentThisMonth * 100) / budget } : [],
            )}
            empty={none}
            columns={[
              {
                title: "Model",
                fill: true,
                cell: ({ id, name, isOverBudget }) => (
                  <RowTitle
                    to={`/settings/models?edit=${id}`}
                    detail={isOverBudget && "It takes no more calls this month."}
                  >
                    {name}
                  </RowTitle>
                ),
              },
              { title: "Spent", right: true, cell: (row) => `${cost(row.spentThisMonth)} of ${cost(row.budget)}` },
              { title: "Share", right: true, cell: ({ share }) => percent(share) },
              { title: "Used", untitled: true, from: "sm", cell: (row) => <Used {...row} /> },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Used({ share, isOverBudget }: { share: number; isOverBudget: boolean }): ReactNode {
  const color = isOverBudget ? "red" : share >= WARNED_AT ? "yellow" : "indigo";
  const shares = [{ color, amount: Math.min(share, 100) }];
  return <ShareBar label={`${percent(share)} of the budget`} total={100} shares={shares} width={160} />;
}
