import { SetupError } from "../../platform/core/errors.ts";
import { counted } from "../../platform/core/words.ts";
import { ApiError, type Client } from "../client/client.ts";
import type { RunSuiteFileInput, RunSuiteFileMutation } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import type { EvalFlags } from "./command.ts";
import type { LoadedSuite } from "./load.ts";

const RUN_SUITE_FILE = graphql(`
  mutation RunSuiteFile($input: RunSuiteFileInput!) {
    runSuiteFile(input: $input) {
      run { id name trials counts { total } }
      experiment { id name judgeName isJudgeNamed variants { letter name run { id } } }
      publication {
        changed
        suite { id slug }
        cases { created updated deleted unchanged }
        targets { name versionNumber changed isLive }
      }
    }
  }
`);

type Started = RunSuiteFileMutation["runSuiteFile"];
export type StartedExperiment = NonNullable<Started["experiment"]>;

const FLAG_OF_FIELD = new Map(Object.entries({ labels: "--label", tags: "--tag", revision: "--revision" }));

/** Hands the suite to the server, and gives the run's id and what there is to say about it. */
export async function startSuite(
  client: Client,
  suite: LoadedSuite,
  flags: EvalFlags,
): Promise<{ id: string; experiment: StartedExperiment | null; lines: string[] }> {
  const { runSuiteFile } = await client
    .request(RUN_SUITE_FILE, { input: fileRunInput(suite, flags) })
    .catch((error) => Promise.reject(explained(suite, error)));
  const { run, publication, experiment } = runSuiteFile;
  const size = counted(run.counts.total / run.trials, "case") + (run.trials > 1 ? `, ${run.trials} trials each` : "");
  const running = experiment
    ? `Running ${experiment.name}: ${experiment.variants.length} variants on ${size} (experiment ${experiment.id})`
    : `Running ${run.name}: ${size} (run ${run.id})`;
  return { id: run.id, experiment, lines: [...(publication ? published(publication) : []), running] };
}

export function fileRunInput({ file }: LoadedSuite, flags: EvalFlags): RunSuiteFileInput {
  const { label: labels, tag: tags, revision, trials, limit, maxCost, cache, publish } = flags;
  return { file, labels, tags, revision, trials, limit, maxCost, cache, publish };
}

/** Places what the server refused at its option, or at its line in the file. */
export function explained(suite: LoadedSuite, error: unknown): unknown {
  const issues = error instanceof ApiError ? error.issues : [];
  const [first] = issues;
  if (!first) return error;
  if (first.field === "maxCost" && !Object(suite.file).maxCost) return new SetupError(`--max-cost: ${first.message}`);
  const flag = first.field === "trials" ? "--trials" : FLAG_OF_FIELD.get(first.field.replace(/\..*/s, ""));
  return flag ? new SetupError(`${flag}: ${first.message}`) : suite.explain(issues);
}

function published({ changed, suite, cases, targets }: NonNullable<Started["publication"]>): string[] {
  const tally = Object.entries(cases).flatMap(([word, count]) => (count ? `${count} ${word}` : []));
  return [
    `Published as the suite ${suite.slug} (${suite.id}): ${changed ? `cases ${tally.join(", ")}` : "nothing changed"}.`,
    ...targets
      .filter(({ changed, isLive }) => changed || !isLive)
      .map(({ name, versionNumber, isLive }) => {
        const state = isLive ? "is live" : "goes live only if its canaries pass";
        return `Version ${versionNumber} of ${name} ${state}.`;
      }),
  ];
}
