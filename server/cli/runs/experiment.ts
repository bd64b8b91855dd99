import type { Client } from "../client/client.ts";
import { persist } from "../client/persist.ts";
import type { FinishedExperimentQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import type { Outcome } from "./gate.ts";

const EXPERIMENT = graphql(`
  query FinishedExperiment($id: ID!, $strict: Boolean) {
    experiment(id: $id) {
      id name judgeName isJudgeNamed
      results {
        findings
        gate(strict: $strict) { verdict reason }
        standings {
          variant {
            letter name
            run { id summary { targetUsage { calls inputTokens outputTokens } judgeUsage { calls cost } } }
          }
          passRate { value low high }
          difference { value low high }
          pValue undecided cost alike isUnbeaten
        }
      }
    }
  }
`);

type Read = FinishedExperimentQuery["experiment"];
export type Standing = NonNullable<Read["results"]>["standings"][number];
export type ExperimentResult = Omit<Read, "results"> & { findings: string[] };

/** Reads an experiment whose runs have all ended. */
export async function readExperiment(
  client: Client,
  id: string,
  strict: boolean | undefined,
): Promise<{ experiment: ExperimentResult; standings: Standing[]; outcome: Outcome }> {
  const { results, ...experiment } = (await persist(() => client.request(EXPERIMENT, { id, strict }))).experiment;
  if (!results) throw new Error(`The experiment ${id} has not ended.`);
  const { findings, standings, gate } = results;
  return { experiment: { ...experiment, findings }, standings, outcome: gate };
}
