import fs from "node:fs";
import path from "node:path";
import { type Timing, timeToExit } from "./process.ts";
import { CONCURRENCY, EXPECTED, questions, RUBRIC } from "./workload.ts";

/** The command that runs promptfoo, as in `node path/to/entrypoint.js`. Unset, the comparison is left out. */
export const PROMPTFOO: string[] | undefined = process.env.PROMPTFOO?.split(" ");

/** One `promptfoo eval` of the benchmark's cases, with its database in `home`. */
export function evalWithPromptfoo(home: string, baseUrl: string, caseCount: number): Promise<Timing> {
  const provider = "openai:chat:stand-in";
  const checks = [
    { type: "llm-rubric", value: RUBRIC },
    { type: "contains", value: EXPECTED },
  ];
  const tests = questions(caseCount).map((question) => ({ vars: { question } }));
  const config = { prompts: ["{{question}}"], providers: [provider], tests };
  const file = path.join(home, "config.json");
  fs.writeFileSync(file, JSON.stringify({ ...config, defaultTest: { options: { provider }, assert: checks } }));

  const flags = ["--no-cache", "--no-table", "--no-progress-bar", "-j", `${CONCURRENCY}`];
  return timeToExit([...(PROMPTFOO ?? []), "eval", "-c", file, ...flags], {
    HOME: home,
    OPENAI_BASE_URL: baseUrl,
    OPENAI_API_KEY: "unused",
    PROMPTFOO_DISABLE_TELEMETRY: "1",
    PROMPTFOO_DISABLE_UPDATE: "1",
    PROMPTFOO_DISABLE_SHARING: "1",
  });
}
