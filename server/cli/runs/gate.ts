import type { Client } from "../client/client.ts";
import { persist } from "../client/persist.ts";
import type { GateInput, GateVerdict, RunGateQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";

const GATE = graphql(`
  query RunGate($id: ID!, $input: GateInput!) {
    run(id: $id) {
      gate(input: $input) {
        verdict reason
        comparison {
          baseline: baselineOutline { id revision labels createdAt }
          baselinePassRate candidatePassRate
          passRateChange { value low high }
          worstCaseChange bestCaseChange pValue
          pairedCount brokenCount fixedCount unclearCount leftOutCount
          brokenCases(first: 100) { nodes { key name } }
          fixedCases(first: 100) { nodes { key name } }
          warnings { code message }
        }
      }
    }
  }
`);

const SNAPSHOT = graphql(`query RunSnapshot($id: ID!) { run(id: $id) { snapshot } }`);

export interface Outcome {
  verdict: GateVerdict;
  /** In whole sentences, which hold nobody's text. */
  reason: string;
}

export type Comparison = NonNullable<NonNullable<RunGateQuery["run"]["gate"]>["comparison"]>;

/** The server's decision on a run that has ended. */
export async function readGate(
  client: Client,
  id: string,
  input: GateInput,
): Promise<{ outcome: Outcome; comparison: Comparison | null }> {
  const { run } = await persist(() => client.request(GATE, { id, input }));
  if (!run.gate) throw new Error(`The run ${id} has not ended.`);
  const { comparison, ...outcome } = run.gate;
  return { outcome, comparison };
}

/** What lets a report stand in for its run as a later baseline. */
export async function readSnapshotOf(client: Client, id: string): Promise<unknown> {
  return (await persist(() => client.request(SNAPSHOT, { id }))).run.snapshot;
}
