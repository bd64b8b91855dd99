// `npm run bench -- judge METRIC=FILE... --base-url URL --model NAME`. docs/judge-accuracy.md has the method.
import path from "node:path";
import { parseArgs } from "node:util";
import { defaultRubric } from "../../server/cli/metric/default-rubric.ts";
import { readLabelled } from "../../server/cli/metric/labelled.ts";
import { withScorer } from "../../server/cli/metric/scorer.ts";
import type { Judged } from "../../server/engine/judging/calibration.ts";
import type { Sample } from "../../server/engine/judging/plugin.ts";
import type { Score } from "../../server/engine/judging/types.ts";
import type { FaultCode } from "../../server/platform/core/fault.ts";
import { DEEPEVAL_METRICS, startDeepEval } from "./deepeval.ts";
import { draw } from "./draw.ts";
import { openJournal } from "./journal.ts";
import { type Measured, report } from "./report.ts";

const USAGE =
  "npm run bench -- judge METRIC=FILE... --base-url URL --model NAME " +
  "[--rows COUNT] [--seed TEXT] [--parameters JSON] [--journal FILE] [--deepeval PYTHON]";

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
    journal: { type: "string" },
    deepeval: { type: "string" },
  },
});
const { "base-url": baseUrl, model, parameters, seed } = values;
const count = Number(values.rows);
const named = positionals.length > 0 && positionals.every((set) => /^[\w-]+=./.test(set));
if (!baseUrl || !model || !named || !(count >= 2)) throw new Error(`Usage: ${USAGE}`);
const sets = await Promise.all(positionals.map((set) => readSet(set, count, seed)));

const endpoint = { baseUrl, model, parameters };
const journal = openJournal(values.journal);
const deepEval = values.deepeval ? startDeepEval(values.deepeval, endpoint) : undefined;
const measured: Measured[] = [];
try {
  for (const { metric, name, rows } of sets) {
    await withScorer(metric, endpoint, async (scoreWithProofrun) => {
      const tools = new Map<string, (sample: Sample) => Promise<Score>>([["Proofrun", scoreWithProofrun]]);
      if (deepEval && DEEPEVAL_METRICS.includes(metric))
        tools.set("DeepEval", (sample) => deepEval.score(metric, sample));
      const results = [...tools].map(([tool, score]) => ({ name, metric, tool, score, answers: [] as Judged[] }));
      for (const [index, { place, good, sample }] of rows.entries()) {
        for (const { tool, score, answers } of results) {
          const question = [tool, model, parameters, metric, sample];
          answers.push({ place, good, score: await journal(question, () => score(sample).then(unlessBroken)) });
        }
        console.error(`${name}: ${index + 1} of ${rows.length}`);
      }
      measured.push(...results);
    });
  }
} finally {
  deepEval?.stop();
}
console.log(report(measured).join("\n"));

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
