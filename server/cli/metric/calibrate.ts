import { buffer } from "node:stream/consumers";
import { type Agreement, type Calibration, calibrationOf, type Judged } from "../../engine/judging/calibration.ts";
import { SetupError } from "../../platform/core/errors.ts";
import { judgeLine, print, table } from "../terminal/print.ts";
import { defaultRubric } from "./default-rubric.ts";
import { type LabelledSample, labelledIn, readLabelled } from "./labelled.ts";
import { type ScoringFlags, withScorer } from "./scorer.ts";

export interface CalibrateFlags extends ScoringFlags {
  metric: string;
  label: string;
  queue?: string;
  run?: string;
  suite?: string;
}

const PLACES_SHOWN = 10;

export async function calibrateMetric(file: string | undefined, flags: CalibrateFlags): Promise<void> {
  const rows = await labelledBy(file, flags);
  const rubric = flags.rubric ?? defaultRubric(flags.metric, rows);
  if (rubric !== flags.rubric) {
    console.error(`The file has no rubric and no expected output, so the rubric is "${rubric}" --rubric sets another.`);
  }
  const results = await withScorer(flags.metric, flags, async (score) => {
    const scored: Judged[] = [];
    const queue = rows.entries();
    let done = 0;
    async function drain(): Promise<void> {
      for (const [index, { place, good, sample }] of queue) {
        scored[index] = { place, good, score: await score({ ...sample, rubric: rubric ?? sample.rubric }) };
        if (process.stderr.isTTY) process.stderr.write(`Scored ${++done} of ${rows.length}\r`);
      }
    }
    await Promise.all(Array.from({ length: flags.concurrency ?? 1 }, drain));
    if (process.stderr.isTTY) process.stderr.clearLine(0);
    return scored;
  });
  const calibration = calibrationOf(results);
  print(flags.json, { metric: flags.metric, ...calibration }, linesOf(flags.metric, calibration));
  if (calibration.scored === 0) process.exitCode = 2;
}

async function labelledBy(file: string | undefined, flags: CalibrateFlags): Promise<LabelledSample[]> {
  const { queue, run, suite, metric, label } = flags;
  if ([file, queue, run, suite].filter(Boolean).length !== 1) {
    throw new SetupError("Say where the labels are: name a file, or give one of --queue ID, --run ID and --suite ID.");
  }
  if (file) return readLabelled(file, label);

  const { withServer } = await import("../client/connect.ts");
  const { download, reviewsRoute } = await import("../client/download.ts");
  const route = reviewsRoute({ queue, run, suite, metric, format: "jsonl" });
  const bytes = await withServer({ worker: false }, async (client) => buffer(await download(client, route)));
  if (bytes.length === 0)
    throw new SetupError("Nobody has reviewed anything there yet, so there is nothing to calibrate on.");
  return labelledIn(bytes, "reviews.jsonl", "label");
}

function linesOf(metric: string, calibration: Calibration): string[] {
  const { total, scored, skipped, errored, auc, best, errors, disagreements } = calibration;
  const summary = `${metric} scored ${scored} of ${total} answers. ${errored} errored and ${skipped} were skipped.`;
  const row = (title: string, { threshold, accuracy, kappa, falsePasses, falseFails }: Agreement) =>
    [title, threshold, figure(accuracy), figure(kappa), falsePasses, falseFails].map(String);
  const figures = [
    "",
    `AUC ${figure(auc)}`,
    "",
    ...table([
      ["", "Threshold", "Accuracy", "Kappa", "False passes", "False fails"],
      row("Current", calibration),
      ...(best ? [row("Best", best)] : []),
    ]),
  ];
  const places = disagreements.slice(0, PLACES_SHOWN).map(({ place }) => place);
  const more = disagreements.length > places.length ? ", and more" : "";
  return [
    summary,
    ...(scored > 0 ? figures : []),
    ...(places.length > 0
      ? ["", `Disagrees with the label at ${places.join(", ")}${more}. --json gives the reasons.`]
      : []),
    ...errors.flatMap(({ code, count, place, message }) => ["", `${count} × ${code}, first at ${place}: ${message}`]),
    ...judgeLine(calibration.judgeModel, calibration.usage),
  ];
}

function figure(value: number | null): string {
  return value === null ? "undefined" : value.toFixed(3);
}
