import type { ReactNode } from "react";
import { useData } from "../api/use-data.ts";
import { graphql } from "../generated/index.ts";
import { choiceName } from "../metrics/use-metrics.ts";
import { DataTable } from "../ui/data-table.tsx";
import { count, percent, score } from "../ui/format.ts";
import { RowTitle } from "../ui/links.tsx";
import { Empty, Loaded } from "../ui/loaded.tsx";
import { Section } from "../ui/page.tsx";

const Figures = graphql(`
  query Agreement($suiteId: ID, $runId: ID) {
    judgeAgreement(suiteId: $suiteId, runId: $runId) {
      metric label judgeModel reviewCount kappa falsePasses falseFailures agreement { value low high }
    }
  }
`);

export function Agreement(scope: { suiteId?: string; runId?: string }): ReactNode {
  return (
    <Section
      title="Agreement with the judge"
      about="A false pass is one that Proofrun passed and a person failed. A kappa of 1 is full agreement, and 0 is chance."
    >
      <Loaded from={useData(Figures, scope)}>
        {({ judgeAgreement }) => (
          <DataTable
            rows={judgeAgreement}
            empty={
              <Empty
                title="No run has been reviewed yet"
                hint="Review a finished run to learn how far each metric and judge can be trusted. For traces, see the Progress of their queue."
              />
            }
            columns={[
              {
                title: "Metric and judge",
                fill: true,
                cell: ({ metric, label, judgeModel }) => (
                  <RowTitle detail={judgeModel}>
                    {metric ? choiceName({ name: metric, label }) : "Whole result"}
                  </RowTitle>
                ),
              },
              { title: "Reviews", right: true, cell: ({ reviewCount }) => count(reviewCount) },
              { title: "Agreement", right: true, cell: ({ agreement }) => percent(agreement.value) },
              {
                title: "95% interval",
                from: "md",
                right: true,
                cell: ({ agreement }) => `${percent(agreement.low)} to ${percent(agreement.high)}`,
              },
              { title: "Kappa", from: "sm", right: true, cell: ({ kappa }) => score(kappa) },
              { title: "False passes", from: "sm", right: true, cell: ({ falsePasses }) => count(falsePasses) },
              { title: "False failures", from: "sm", right: true, cell: ({ falseFailures }) => count(falseFailures) },
            ]}
          />
        )}
      </Loaded>
    </Section>
  );
}
