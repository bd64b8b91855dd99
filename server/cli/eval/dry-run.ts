import { counted } from "../../platform/core/words.ts";
import { withServer } from "../client/connect.ts";
import { graphql } from "../generated/index.ts";
import { oneLine } from "../reports/words.ts";
import { redacted } from "../runs/results.ts";
import type { EvalFlags } from "./command.ts";
import type { LoadedSuite } from "./load.ts";
import { explained, fileRunInput } from "./start.ts";

const PREVIEW = graphql(`
  mutation PreviewSuiteFile($input: RunSuiteFileInput!) {
    previewSuiteFile(input: $input) {
      runCount caseCount trials targetCalls judgeCalls userCalls
      warnings { code message }
    }
  }
`);

/** Has the server check the file and count its calls. No agent is started, and no worker, which might take up other runs. */
export async function dryRun(suite: LoadedSuite, flags: EvalFlags): Promise<void> {
  const { previewSuiteFile: preview } = await withServer({ worker: false, plugins: flags.plugin }, (client) =>
    client
      .request(PREVIEW, { input: fileRunInput(suite, flags) })
      .catch((error) => Promise.reject(explained(suite, error))),
  );
  const { runCount, caseCount, trials, targetCalls, judgeCalls, userCalls, warnings } = preview;
  const size = [
    counted(caseCount, "case"),
    trials > 1 && `${trials} trials each`,
    suite.isExperiment && `${runCount} variants`,
  ];
  const atMost = userCalls > 0 ? "up to " : "";
  const lines = [
    `Ready to run ${oneLine(suite.name)}: ${size.filter(Boolean).join(", ")}.`,
    `  Target          ${atMost}${counted(targetCalls, "call")}, each of which may take several model calls`,
    `  Judge           ${counted(judgeCalls, "call")}${judgeCalls > 0 ? ", if each score takes one and none is cached" : ""}`,
    userCalls > 0 && `  Simulated user  up to ${counted(userCalls, "call")}`,
    ...warnings.map(({ code, message }) => `Warning ${code}: ${oneLine(redacted(message, suite.secrets), 1000)}`),
    "This was a dry run. Nothing was called, stored or written, and there is no verdict.",
  ];
  console.log(lines.filter(Boolean).join("\n"));
}
