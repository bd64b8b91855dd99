import { SetupError } from "../../platform/core/errors.ts";
import { ApiError, type Client } from "../client/client.ts";
import { withServer } from "../client/connect.ts";
import { tell } from "../eval/tell.ts";
import type { PairwiseVerdict, StartPairwiseInput } from "../generated/graphql.ts";
import { graphql } from "../generated/index.ts";
import { EXIT_CODES } from "../reports/outcome.ts";
import { followRun } from "../runs/follow.ts";
import { print } from "../terminal/print.ts";
import { signalled } from "../terminal/signals.ts";
import type { PairwiseFlags } from "./command.ts";
import { judgeInputOf, namedJudge } from "./judge.ts";
import { pairwiseLines, readPairwise } from "./report.ts";

const VARIANTS = graphql(`query LetteredRuns($id: ID!) { experiment(id: $id) { variants { letter run { id } } } }`);
const START = graphql(`
  mutation JudgePairwise($input: StartPairwiseInput!) { startPairwise(input: $input) { id judgeName run { name } } }
`);
const CANCEL = graphql(`mutation CancelPairwise($id: ID!) { cancelRun(id: $id) { id } }`);

const EXIT_CODE_OF: Record<PairwiseVerdict, number> = {
  CANDIDATE_PREFERRED: EXIT_CODES.PASSED,
  NO_CLEAR_PREFERENCE: EXIT_CODES.PASSED,
  BASELINE_PREFERRED: EXIT_CODES.REGRESSED,
  INCONCLUSIVE: EXIT_CODES.INCONCLUSIVE,
};

export async function judgePairwise(baseline: string, candidate: string, flags: PairwiseFlags): Promise<void> {
  // Until there is a verdict, no way out of the process may look like one.
  process.exitCode = EXIT_CODES.INCONCLUSIVE;
  const judge = namedJudge(flags);
  const interruption = new AbortController();
  void signalled().then(() => interruption.abort());

  const report = await withServer({ worker: true, ownsRuns: true }, async (client) => {
    const runIdOf = flags.experiment ? await runsByLetter(client, flags.experiment) : String;
    const runs = { baselineId: runIdOf(baseline), candidateId: runIdOf(candidate) };
    const { rubric, cache, maxCost } = flags;
    const id = await start(client, { ...runs, ...(await judgeInputOf(client, judge)), rubric, cache, maxCost });
    await followRun(client, id, interruption.signal).catch(async (error) => {
      if (!interruption.signal.aborted) throw error;
      tell("Cancelling the judging.");
      await client.request(CANCEL, { id });
    });
    return readPairwise(client, id, judge.secrets);
  });
  print(flags.json, report, pairwiseLines(report));
  const { results, run } = report;
  if (results && run.status !== "CANCELLED" && !run.stoppedBy) process.exitCode = EXIT_CODE_OF[results.verdict];
}

async function runsByLetter(client: Client, id: string): Promise<(letter: string) => string> {
  const { variants } = (await client.request(VARIANTS, { id })).experiment;
  return (letter) => {
    const variant = variants.find((each) => each.letter === letter.toUpperCase());
    if (variant) return variant.run.id;
    const letters = variants.map((each) => each.letter).join(", ");
    throw new SetupError(`The experiment has no variant "${letter}". Its variants are ${letters}.`);
  };
}

async function start(client: Client, input: StartPairwiseInput): Promise<string> {
  const { startPairwise: started } = await client.request(START, { input }).catch((error) => {
    if (!(error instanceof ApiError) || error.issues[0]?.field !== "judgeModelId") throw error;
    throw new SetupError(
      "A judge is needed. Give --file with a suite file that has one, or --judge with a model's name.",
    );
  });
  tell(`Judging ${started.run.name}, with ${started.judgeName} (pairwise ${started.id})`);
  tell("A pair counts as failed below if the candidate loses it.");
  return started.id;
}
