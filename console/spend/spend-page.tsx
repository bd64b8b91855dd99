import { Select } from "@mantine/core";
import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import type { SpendSumsFragment as Sums } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { type Figure, Figures } from "../ui/figures.tsx";
import { cost, count, words } from "../ui/format.ts";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Page, Section } from "../ui/page.tsx";
import { useSearch } from "../ui/use-search.ts";
import { Budgets } from "./budgets.tsx";
import { DailyChart } from "./daily-chart.tsx";
import { daysOf, monthName, recentMonths } from "./months.ts";

graphql(`fragment SpendSums on SpendLine { calls estimatedCalls unpricedCalls inputTokens outputTokens cost }`);
const Spend = graphql(`
  query Spend($from: String!, $to: String!) {
    total: spend(from: $from, to: $to, by: []) { ...SpendSums }
    daily: spend(from: $from, to: $to, by: [DAY, PURPOSE]) { day purpose cost }
    byModel: spend(from: $from, to: $to, by: [MODEL, PURPOSE]) { modelName purpose ...SpendSums }
  }
`);

const SUMS: Column<Sums>[] = [
  { title: "Calls", right: true, cell: ({ calls }) => count(calls) },
  { title: "Tokens in", from: "sm", right: true, cell: (sums) => tokensOf(sums, "inputTokens") },
  { title: "Tokens out", from: "sm", right: true, cell: (sums) => tokensOf(sums, "outputTokens") },
  { title: "Cost", right: true, cell: costOf },
];

export function SpendPage(): ReactNode {
  const search = useSearch();
  const months = recentMonths();
  const month = months.find((each) => each === search.get("month")) ?? months[0];
  const days = daysOf(month);
  const query = useData(Spend, { from: days[0] ?? "", to: days.at(-1) ?? "" });
  const picker = (
    <Select
      aria-label="Month"
      w={170}
      allowDeselect={false}
      data={months.map((value) => ({ value, label: monthName(value) }))}
      value={month}
      onChange={(month) => search.filter({ month })}
    />
  );

  return (
    <Page
      title="Spend"
      about="What model calls cost, in the currency of the models' prices. Days are in UTC."
      actions={picker}
    >
      {month === months[0] && <Budgets />}
      <Loaded from={query}>
        {({ total: [total], daily, byModel }) =>
          total ? (
            <>
              <Figures figures={figuresOf(total)} />
              {total.cost > 0 && <DailyChart days={days} lines={daily} />}
              <Section title="By model and purpose">
                <DataTable<(typeof byModel)[number]>
                  rows={byModel}
                  columns={[
                    { title: "Model", fill: true, cell: ({ modelName }) => modelName },
                    { title: "Purpose", cell: ({ purpose }) => words(purpose ?? "") },
                    ...SUMS,
                  ]}
                />
              </Section>
            </>
          ) : (
            <Empty title={`No model calls in ${monthName(month)}`} hint="Every call is counted here as it is made." />
          )
        }
      </Loaded>
    </Page>
  );
}

function figuresOf(total: Sums): Figure[] {
  const { calls, estimatedCalls, unpricedCalls } = total;
  return [
    { label: "Cost", value: costOf(total), note: unpricedCalls > 0 && `${count(unpricedCalls, "call")} had no price` },
    {
      label: "Calls",
      value: count(calls),
      note: estimatedCalls > 0 && `${count(estimatedCalls)} with estimated tokens`,
    },
    { label: "Tokens in", value: tokensOf(total, "inputTokens") },
    { label: "Tokens out", value: tokensOf(total, "outputTokens") },
  ];
}

/** Calls with no tokens at all were refused, or were made by an agent that reports none. */
function tokensOf(sums: Sums, direction: "inputTokens" | "outputTokens"): string {
  return sums.inputTokens + sums.outputTokens > 0 ? count(sums[direction]) : "–";
}

/** A call with no price is not a free one. */
function costOf({ cost: known, unpricedCalls }: Sums): string {
  if (unpricedCalls === 0) return cost(known);
  return known === 0 ? "Unknown" : `At least ${cost(known)}`;
}
