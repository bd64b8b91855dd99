// The steps of the GitHub Action, which action.yml runs one by one so that the suite's own code is not given the token.
import { randomUUID } from "node:crypto";
import { CommanderError } from "commander";
import { SetupError } from "../../platform/core/errors.ts";
import { EXIT_CODES } from "../reports/outcome.ts";
import { printable } from "../terminal/print.ts";
import { readJob } from "./job.ts";

const STEPS = {
  baseline: async () => (await import("./baseline.ts")).fetchBaseline,
  evaluate: async () => (await import("./evaluate.ts")).evaluateSuite,
  comment: async () => (await import("./comment.ts")).comment,
};

// The runner obeys lines of the log such as "::add-mask::", and models and agents write to that log.
const resume = randomUUID();
console.log(`::stop-commands::${resume}`);
try {
  const step = await STEPS[process.argv[2] as keyof typeof STEPS]();
  await step(readJob(process.env));
} catch (error) {
  if (error instanceof SetupError) console.error(`proofrun: ${printable(error.message)}`);
  else if (!(error instanceof CommanderError)) console.error(error);
  process.exitCode = EXIT_CODES.INCONCLUSIVE;
}
console.log(`::${resume}::`);
