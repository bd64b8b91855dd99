import { parse } from "yaml";
import { listed } from "../../engine/judging/metric.ts";
import { caseOutcome } from "../../engine/judging/outcome.ts";
import { quote } from "../../engine/judging/reasons.ts";
import type { Score } from "../../engine/judging/types.ts";
import { messageOf, SetupError } from "../../platform/core/errors.ts";
import { patched } from "../../platform/core/input.ts";
import { isJsonObject } from "../../platform/core/json.ts";
import { judgeLine, print, table } from "../terminal/print.ts";
import { checkSample, readNamedFile } from "./samples.ts";
import { type ScoringFlags, withScorer } from "./scorer.ts";

export interface TryFlags extends ScoringFlags {
  input?: string;
  output?: string;
  expected?: string;
  context?: string[];
  sample?: string;
}

const EXIT_CODES = { PASSED: 0, FAILED: 1, ERRORED: 2 };

export async function tryMetric(name: string, flags: TryFlags): Promise<void> {
  const { input, output, expected: expectedOutput, context, rubric } = flags;
  const written = flags.sample ? await readSample(flags.sample) : {};
  const fields = patched(written, { input, output, expectedOutput, context, rubric });
  if (fields.output === undefined) throw new SetupError("Give the answer to score with --output, or in --sample.");
  const sample = checkSample(fields);
  if (sample.issues) throw new SetupError(`The sample is not valid. ${listed(sample.issues)}`);

  const score = await withScorer(name, flags, (score) => score(sample.value));
  print(flags.json, score, [...linesOf(score), ...judgeLine(score.judgeModel, score.usage)]);
  process.exitCode = EXIT_CODES[caseOutcome([score]).status];
}

async function readSample(file: string): Promise<object> {
  const text = String(await readNamedFile(file));
  try {
    const sample: unknown = parse(text);
    if (isJsonObject(sample)) return sample;
    throw new Error("It must hold one object.");
  } catch (error) {
    throw new SetupError(`${file} is not a sample. ${messageOf(error).split(/:?\n/)[0]}`);
  }
}

function linesOf(score: Score): string[] {
  switch (score.status) {
    case "SKIPPED":
      return [`${score.metric} was skipped. ${score.reason}`];
    case "ERRORED":
      return [
        `${score.metric} errored (${score.error.code}). ${score.error.message}`,
        ...(score.rawReply ? ["", "The judge's last reply:", score.rawReply] : []),
      ];
    case "SCORED": {
      const { metric, passed, value, threshold, reason, verdicts } = score;
      const items = table(verdicts.map(({ faulted, verdict, text }) => [faulted ? "✗" : " ", verdict, quote(text)]));
      return [
        `${metric} ${passed ? "passed" : "failed"} with ${value} against a threshold of ${threshold}.`,
        reason,
        ...(items.length > 0 ? ["", ...items] : []),
      ];
    }
  }
}
