// `proofrun eval` beside `promptfoo eval`, on the same cases and each from its start to its exit.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { inTemporaryFolder, type Timing, timeToExit } from "./process.ts";
import { evalWithPromptfoo, PROMPTFOO } from "./promptfoo.ts";
import { MAIN } from "./proofrun.ts";
import {
  atLeast,
  atMost,
  CALLS_PER_CASE,
  CONCURRENCY,
  EXPECTED,
  middle,
  plain,
  questions,
  RUBRIC,
  type Workload,
} from "./workload.ts";

const SHORT_RUN_TURNS = 7;

/** A tool keeps its database in `home`, so the first run there has to make it. */
type Evaluate = (home: string, baseUrl: string, caseCount: number) => Promise<Timing>;

const evalWithProofrun: Evaluate = (home, baseUrl, caseCount) => {
  const suite = {
    name: "Capitals",
    models: { "stand-in": { baseUrl, concurrency: CONCURRENCY } },
    target: { model: "stand-in" },
    metrics: ["GEval", "Contains"],
    cases: questions(caseCount).map((input) => ({ input, expectedOutput: EXPECTED, rubric: RUBRIC })),
  };
  const file = path.join(home, "suite.json");
  fs.writeFileSync(file, JSON.stringify(suite));
  return timeToExit([process.execPath, MAIN, "eval", file, "--no-cache"], { PROOFRUN_DATA_DIR: home });
};

export const shortRun: Workload = async (standIn) => {
  const twice = (evaluate: Evaluate) =>
    inTemporaryFolder(async (home) => ({
      "a new data directory": (await evaluate(home, standIn.url(0), 50)).seconds,
      "an existing database": (await evaluate(home, standIn.url(0), 50)).seconds,
    }));
  const turns = [];
  for (let turn = 0; turn < SHORT_RUN_TURNS; turn++) {
    turns.push({ ours: await twice(evalWithProofrun), peer: PROMPTFOO && (await twice(evalWithPromptfoo)) });
  }
  const figures = [];
  for (const [state, goal] of [
    ["an existing database", 2],
    ["a new data directory", 1],
  ] as const) {
    const ours = middle(turns.map((turn) => turn.ours[state]));
    figures.push(plain(`50 cases on ${state}`, ours, "s"));
    if (!PROMPTFOO) continue;
    const peer = middle(turns.flatMap((turn) => turn.peer?.[state] ?? []));
    figures.push(plain(`50 cases on ${state}, promptfoo`, peer, "s"));
    figures.push(atLeast(goal, `50 cases on ${state}, speed against promptfoo`, peer / ours));
  }
  return figures;
};

export const overhead: Workload = async (standIn) => {
  const cases = 10_000;
  const measure = (evaluate: Evaluate) =>
    inTemporaryFolder(async (home) => {
      await evaluate(home, standIn.url(0), 1);
      const callsBefore = await standIn.calls();
      const timing = await evaluate(home, standIn.url(0), cases);
      assert.equal((await standIn.calls()) - callsBefore, cases * CALLS_PER_CASE);
      return timing;
    });
  const ours = await measure(evalWithProofrun);
  const figures = [
    plain("10,000 cases", ours.seconds, "s"),
    atMost(400, "10,000 cases, peak memory", ours.peakMib, "MiB"),
  ];
  if (!PROMPTFOO) return figures;

  const peer = await measure(evalWithPromptfoo);
  return [
    ...figures,
    plain("10,000 cases, promptfoo", peer.seconds, "s"),
    plain("10,000 cases, promptfoo's peak memory", peer.peakMib, "MiB"),
    atLeast(11, "10,000 cases, speed against promptfoo", peer.seconds / ours.seconds),
  ];
};
