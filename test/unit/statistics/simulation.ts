import type { Estimate } from "../../../server/engine/statistics/estimate.ts";
import { pairedChange, type Sides } from "../../../server/engine/statistics/paired.ts";
import { passRateInterval } from "../../../server/engine/statistics/pass-rate.ts";
import { scoreChange } from "../../../server/engine/statistics/score-change.ts";
import { pairedPValue } from "../../../server/engine/statistics/significance.ts";

/** How likely a case is to pass one trial. Each case of a simulated run draws one of these. */
export const AGENTS = {
  "evenly noisy": [0.8],
  "mostly steady": [1, 1, 1, 1, 1, 0.9, 0.9, 0.5, 0.5, 0],
  "nearly perfect": [0.97],
  "noisy, with a blind spot": [0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0.8, 0],
  deterministic: [1, 1, 1, 1, 0],
};

export interface Setting {
  chances: number[];
  cases: number;
  trials: Sides;
  repeats: number;
}

const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
const covers = ({ low, high }: Estimate, truth: number) => low <= truth && truth <= high;

/** Park and Miller's generator. */
export function seededRandom() {
  let state = 20_240_617;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** Seeded experiments on runs whose truth is known. Each gives the share of repeats in which its name holds. */
export function simulate({ chances, cases, trials, repeats }: Setting) {
  const random = seededRandom();
  const chance = () => chances[Math.floor(random() * chances.length)] as number;
  function passes(ofPassing: number, times: number) {
    let count = 0;
    for (let trial = 0; trial < times; trial++) if (random() < ofPassing) count++;
    return count;
  }
  /** Runs the same cases on both sides. `changed` gives the candidate's chance on a case from the baseline's. */
  function pairs(changed: (before: number) => number) {
    const drawn = [];
    for (let index = 0; index < cases; index++) {
      const p = chance();
      drawn.push({ baseline: passes(p, trials.baseline), candidate: passes(changed(p), trials.candidate), cases: 1 });
    }
    return drawn;
  }
  const breaking = (share: number) => pairs((before) => (random() < share ? 0 : before));
  const shareOf = (holds: () => boolean) => Array.from({ length: repeats }, holds).filter(Boolean).length / repeats;
  const truth = mean(chances);

  return {
    rateCovered: () =>
      shareOf(() => {
        const tallies = breaking(0).map(({ candidate }) => ({ passes: candidate, cases: 1 }));
        return covers(passRateInterval(tallies, trials.candidate), truth);
      }),
    changeCovered: (broken: number) => shareOf(() => covers(pairedChange(breaking(broken), trials), -broken * truth)),
    /** For a metric that scores 0 or 1, which is the hardest kind for a t interval. */
    scoreChangeCovered: (broken: number) =>
      shareOf(() => {
        const changes = breaking(broken).map(
          (pair) => pair.candidate / trials.candidate - pair.baseline / trials.baseline,
        );
        const average = mean(changes);
        const deviation = Math.sqrt((mean(changes.map((change) => (change - average) ** 2)) * cases) / (cases - 1));
        const largest = Math.max(...changes.map(Math.abs));
        return covers(scoreChange({ mean: average, deviation, largest, cases }), -broken * truth);
      }),
    differs: (broken: number) => shareOf(() => pairedPValue(breaking(broken), trials) < 0.05),
    /** From an equally good agent that is good at other cases. */
    peerDiffers: () => shareOf(() => pairedPValue(pairs(chance), trials) < 0.05),
  };
}
