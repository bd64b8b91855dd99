import type { Client } from "../client/client.ts";
import { persist } from "../client/persist.ts";
import type { CompareWithBaselineQuery } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";

const COMPARE = graphql(`
  query CompareWithBaseline($baselineId: ID!, $candidateId: ID!) {
    compareRuns(baselineId: $baselineId, candidateId: $candidateId) {
      baseline { id revision labels createdAt }
      baselinePassRate candidatePassRate
      passRateChange { value low high }
      worstCaseChange bestCaseChange pValue
      pairedCount brokenCount fixedCount leftOutCount
      brokenCases(first: 100) { nodes { key name } }
      fixedCases(first: 100) { nodes { key name } }
      warnings { code message }
    }
  }
`);

export type Comparison = CompareWithBaselineQuery["compareRuns"];

export async function readComparison(client: Client, baselineId: string, candidateId: string): Promise<Comparison> {
  return (await persist(() => client.request(COMPARE, { baselineId, candidateId }))).compareRuns;
}
