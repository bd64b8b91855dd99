import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { mutate } from "../api/client.ts";
import { can } from "../api/viewer.ts";
import { CompareMenu } from "../comparison/compare-menu.tsx";
import { ExportResults } from "../files/export-menu.tsx";
import { SwitchField } from "../forms/fields.tsx";
import { ModelField } from "../forms/pickers.tsx";
import type { MetricChoiceInput, RunQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { MetricsField } from "../metrics/metrics-field.tsx";
import { MaxCostField } from "../spend/max-cost-field.tsx";
import { ActionButton, ask, MoreMenu } from "../ui/actions.tsx";
import { count } from "../ui/format.ts";
import { LinkButton } from "../ui/links.tsx";

export const CancelRun = graphql(`mutation CancelRun($id: ID!) { cancelRun(id: $id) { id } }`);
const RetryRun = graphql(`mutation RetryRun($id: ID!) { run: retryRun(id: $id) { id } }`);
const RescoreRun = graphql(`
  mutation RescoreRun($id: ID!, $input: RescoreRunInput!) { run: rescoreRun(id: $id, input: $input) { id } }
`);

export function RunActions({ id, name, status, trigger, counts, suite, target }: RunQuery["run"]): ReactNode {
  const navigate = useNavigate();
  const open = ({ run }: { run: { id: string } }) => navigate(`/runs/${run.id}`);
  const mayRun = can("run:write");
  // A run that only scored stored answers, or that brought its own target, has nothing to call again.
  const isRetriable = trigger !== "RESCORE" && !!target && counts.errored + counts.cancelled > 0;
  const rescore = () =>
    ask({
      title: "Score again",
      text: "A new run scores the same answers without calling the target. It never counts as evidence.",
      submit: "Score again",
      size: "lg",
      values: { cache: false, metrics: [] as MetricChoiceInput[] },
      fields: (
        <>
          <ModelField path="judgeModelId" label="Judge" none="Each case's own" />
          <MetricsField
            path="metrics"
            label="Metrics"
            description="They take the place of each case's. Choose none to keep those."
          />
          <MaxCostField of="the new run" placeholder="This run's, if it has one" />
          <SwitchField path="cache" label="Reuse the judge's verdicts on identical questions" />
        </>
      ),
      action: ({ metrics, ...options }) =>
        mutate(RescoreRun, { id, input: { ...options, metrics: metrics.length > 0 ? metrics : null } }).then(open),
    });

  if (status === "RUNNING") {
    return (
      mayRun && (
        <ActionButton variant="default" action={() => mutate(CancelRun, { id })}>
          Cancel run
        </ActionButton>
      )
    );
  }
  return (
    <>
      {mayRun && isRetriable && (
        <ActionButton variant="default" action={() => mutate(RetryRun, { id }).then(open)}>
          Retry {count(counts.errored + counts.cancelled)} without a verdict
        </ActionButton>
      )}
      <ExportResults runId={id} />
      <CompareMenu runId={id} alike={suite ? { suiteId: suite.id } : { targetId: target?.id, name }} />
      {can("review:write") && <LinkButton to={`/runs/${id}/review`}>Review</LinkButton>}
      <MoreMenu of={name} actions={[mayRun && { label: "Score again", action: rescore }]} />
    </>
  );
}
