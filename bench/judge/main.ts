// `npm run bench -- judge METRIC=FILE... --base-url URL --model NAME`. docs/judge-accuracy.md has the method.
import path from "node:path";
import { parseArgs } from "node:util";
import { defaultRubric } from "../../server/cli/metric/default-rubric.ts";
import { readLabelled } from "../../server/cli/metric/labelled.ts";
import { withScorer } from "../../server/cli/metric/scorer.ts";
import type { Sample } from "../../server/engine/judging/plugin.ts";
import type { Score } from "../../server/engine/judging/types.ts";
import type { FaultCode } from "../../server/platform/core/fault.ts";
import { DEEPEVAL_METRICS, type DeepEval, startDeepEval } from "./deepeval.ts";
import { draw } from "./draw.ts";
import { openJournal } from "./journal.ts";
import { type Measured, report } from "./report.ts";

const USAGE =
  "npm run bench -- judge METRIC=FILE... --base-url URL --model NAME " +
  "[--rows COUNT] [--seed TEXT] [--parameters JSON] [--concurrency COUNT] [--journal FILE] [--deepeval PYTHON]";

/** What a judge can get wrong. Any other error is the setup's, and would only spoil the figures. */
const UNUSABLE: FaultCode[] = ["JUDGE_UNUSABLE", "JUDGE_REFUSED", "TRUNCATED"];

const { values, positionals } = parseArgs({
  args: process.argv.slice(3),
  allowPositionals: true,
  options: {
    "base-url": { type: "string" },
    model: { type: "string" },
    rows: { type: "string", default: "Infinity" },
    seed: { type: "string", default: "1" },
    parameters: { type: "string", default: "{}" },
    concurrency: { type: "string", default: "1" },
    journal: { type: "string" },
    deepeval: { type: "string" },
  },
});
const { "base-url": baseUrl, model, parameters, seed } = values;
const count = Number(values.rows);
const concurrency = Number(values.concurrency);
const named = positionals.length > 0 && positionals.every((set) => /^[\w-]+=./.test(set));
if (!baseUrl || !model || !named || !(count >= 2 && concurrency >= 1)) throw new Error(`Usage: ${USAGE}`);
const sets = await Promise.all(positionals.map((set) => readSet(set, count, seed)));

const endpoint = { baseUrl, model, parameters };
const journal = openJournal(values.journal);
const peers = Array.from({ length: concurrency }, () =>
  values.deepeval ? startDeepEval(values.deepeval, endpoint) : null,
);
const measured: Measured[] = [];
try {
  for (const set of sets) {
    measured.push(...(await withScorer(set.metric, { ...endpoint, concurrency }, (score) => measure(set, score))));
  }
} finally {
  for (const peer of peers) peer?.stop();
}
console.log(report(measured).join("\n"));

/** Each DeepEval process scores one answer at a time, so there are as many as there are rows under way. */
async function measure(
  set: (typeof sets)[number],
  scoreWithProofrun: (sample: Sample) => Promise<Score>,
): Promise<Measured[]> {
  const { metric, name, rows } = set;
  const ours: Measured = { name, metric, tool: "Proofrun", answers: [] };
  const theirs: Measured = { name, metric, tool: "DeepEval", answers: [] };
  const waiting = rows.values();
  async function drain(peer: DeepEval | null): Promise<void> {
    for (const { place, good, sample } of waiting) {
      const add = async ({ tool, answers }: Measured, scoring: () => Promise<Score>) => {
        const score = await journal([tool, model, parameters, metric, sample], () => scoring().then(unlessBroken));
        answers.push({ place, good, score });
      };
      if (peer && DEEPEVAL_METRICS.includes(metric)) await add(theirs, () => peer.score(metric, sample));
      await add(ours, () => scoreWithProofrun(sample));
      console.error(`${name}: ${ours.answers.length} of ${rows.length}`);
    }
  }
  await Promise.all(peers.map(drain));
  return theirs.answers.length > 0 ? [ours, theirs] : [ours];
}

async function readSet(set: string, count: number, seed: string) {
  const metric = set.slice(0, set.indexOf("="));
  const file = set.slice(metric.length + 1);
  const all = await readLabelled(file, "label");
  const rubric = defaultRubric(metric, all);
  const rows = draw(all, count, seed).map((row) => (rubric ? { ...row, sample: { ...row.sample, rubric } } : row));
  return { metric, name: path.parse(file).name, rows };
}

function unlessBroken(score: Score): Score {
  if (score.status === "ERRORED" && !UNUSABLE.includes(score.error.code)) throw new Error(score.error.message);
  return score;
}
