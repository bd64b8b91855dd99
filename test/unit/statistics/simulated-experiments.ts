import { contrasts } from "../../../server/engine/statistics/many-variants.ts";
import { seededRandom } from "./simulation.ts";

/** The share of seeded experiments that call some pair different. The last variant can lose answers, or break cases. */
export function calledDifferent({ chances, variants, cases, trials, erroring = 0, breaking = 0, repeats = 400 }) {
  const random = seededRandom();
  const count = (times: number, chance: number) =>
    Array.from({ length: times }, random).filter((x) => x < chance).length;
  function drawCase() {
    const chance = chances[Math.floor(random() * chances.length)];
    const others = Array.from({ length: variants - 1 }, () => count(trials, chance));
    const lost = count(trials, erroring);
    const last = count(trials - lost, random() < breaking ? 0 : chance);
    return { passed: [...others, last], undecided: [...others.map(() => 0), lost], cases: 1 };
  }
  const differs = () =>
    contrasts(Array.from({ length: cases }, drawCase), variants, trials).some((pair) => pair.differs);
  return Array.from({ length: repeats }, differs).filter(Boolean).length / repeats;
}
