import { scrub } from "../../platform/outbound/secrets.ts";
import type { Client } from "../client/client.ts";
import { persist } from "../client/persist.ts";
import type {
  CaseResultFragment,
  CaseResultsQueryVariables,
  CaseRunStatus,
  RunResultFragment,
} from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";

graphql(`
  fragment RunResult on Run {
    id name status revision labels isolation trials passThreshold createdAt finishedAt
    counts { total passed failed errored cancelled }
    warnings { code message caseCount caseKeys }
    summary {
      passRate { value low high }
      caseCount passHatK flakyCount
      metrics { metric label step mean scored passed skipped errored }
      usage { calls inputTokens outputTokens cost }
      targetUsage { calls inputTokens outputTokens cost }
      judgeUsage { calls inputTokens outputTokens cost }
      userUsage { calls inputTokens outputTokens cost }
      latency { p50 p95 }
    }
  }
`);
graphql(`
  fragment CaseResult on CaseRun {
    id key name tags trial status mustPass input expectedOutput output latencyMs
    toolCalls { name arguments }
    error { code message }
    conversation { ending turns { turn input output toolCalls { name arguments } } }
    scores { metric label step turn status value threshold passed reason }
  }
`);
const RUN = graphql(`query FinishedRun($id: ID!) { run(id: $id) { ...RunResult } }`);
const CASE_RUNS = graphql(`
  query CaseResults($id: ID!, $statuses: [CaseRunStatus!], $after: String) {
    run(id: $id) {
      caseRuns(first: 500, after: $after, statuses: $statuses) {
        pageInfo { hasNextPage endCursor }
        nodes { ...CaseResult }
      }
    }
  }
`);

export type RunResult = RunResultFragment;
export type CaseResult = CaseResultFragment;

export interface Results {
  run: RunResult;
  /** All of them if that was asked for, and otherwise the first page of those that failed and of those that errored. */
  caseRuns: CaseResult[];
}

/** Reads a run that has ended. `secrets` are taken out of whatever its target and its judges said. */
export async function readResults(
  client: Client,
  id: string,
  { all = false, secrets = [] }: { all?: boolean; secrets?: string[] } = {},
): Promise<Results> {
  async function read(statuses: CaseRunStatus[] | null): Promise<CaseResult[]> {
    const caseRuns: CaseResult[] = [];
    let after: string | null = null;
    do {
      const variables: CaseResultsQueryVariables = { id, statuses, after };
      const { run } = await persist(() => client.request(CASE_RUNS, variables));
      caseRuns.push(...run.caseRuns.nodes.map((caseRun) => redactedResult(caseRun, secrets)));
      after = all && run.caseRuns.pageInfo.hasNextPage ? run.caseRuns.pageInfo.endCursor : null;
    } while (after);
    return caseRuns;
  }

  const { run } = await persist(() => client.request(RUN, { id }));
  const warnings = run.warnings.map((warning) => ({ ...warning, message: redacted(warning.message, secrets) }));
  return {
    run: { ...run, warnings },
    caseRuns: all ? await read(null) : [...(await read(["FAILED"])), ...(await read(["ERRORED"]))],
  };
}

export function redacted(text: string, secrets: string[]): string {
  return secrets.length > 0 ? scrub(text, { headers: Object.fromEntries(secrets.entries()) }) : text;
}

function redactedResult(caseRun: CaseResult, secrets: string[]): CaseResult {
  if (secrets.length === 0) return caseRun;
  const clean = <T>(value: T): T =>
    JSON.parse(JSON.stringify(value), (_, each) => (typeof each === "string" ? redacted(each, secrets) : each));
  const { output, toolCalls, conversation, error, scores } = caseRun;
  return {
    ...caseRun,
    ...clean({ output, toolCalls, conversation }),
    error: error && { ...error, message: clean(error.message) },
    scores: scores.map((score) => ({ ...score, reason: clean(score.reason) })),
  };
}
