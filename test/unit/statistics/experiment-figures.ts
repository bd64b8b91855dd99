// Prints the table of false alarms in docs/experiments.md.
import { calledDifferent } from "./simulated-experiments.ts";
import { AGENTS } from "./simulation.ts";

const SETTINGS = [
  { variants: 2, cases: 100, trials: 1 },
  { variants: 2, cases: 100, trials: 5 },
  { variants: 6, cases: 30, trials: 1 },
  { variants: 6, cases: 100, trials: 1 },
  { variants: 6, cases: 100, trials: 5 },
];

console.log("| Variants | Cases | Trials | Some pair called different |\n|---|---|---|---|");
for (const setting of SETTINGS) {
  const shares = Object.values(AGENTS).map((chances) => calledDifferent({ ...setting, chances, repeats: 2000 }));
  console.log(`| ${Object.values(setting).join(" | ")} | ${(100 * Math.max(...shares)).toFixed(1)}% |`);
}
