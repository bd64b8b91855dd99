// `npm run bench -- pairs FILE`. Replays recorded verdicts through pairwise judging, so it checks the counting and no model.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createLog } from "../../server/platform/core/log.ts";
import { readSettings } from "../../server/platform/core/settings.ts";
import { start } from "../../server/start.ts";
import { apiAt } from "../../test/support/api.ts";
import { startModelServer } from "../../test/support/model-server.ts";
import { pairVerdict, responsesIn } from "../../test/support/pairwise.ts";

/** Outputs are numbered 1 and 2. */
interface Row {
  input: string;
  outputs: [string, string];
  better: number;
  recorded_gpt4: { as_given: number; swapped: number };
}

const file = process.argv[3];
if (!file) throw new Error("Usage: npm run bench -- pairs FILE");
const lines = fs.readFileSync(file, "utf8").trim().split("\n");
const rows: Row[] = lines.map((line) => JSON.parse(line));

/** The model "better" gives each row's better output, and "worse" the other. "judge" chooses as was recorded. */
const model = await startModelServer((request) => {
  const { model, messages } = request.body;
  if (model !== "judge") {
    const { outputs, better } = rows[Number(messages[0]?.content.match(/\d+/))] as Row;
    return outputs[model === "better" ? better - 1 : 2 - better] ?? "";
  }
  const shown = responsesIn(request).map((text) => text.trim());
  const row = rows.find(({ outputs }) => outputs.every((output) => shown.includes(output.trim()))) as Row;
  const first = row.outputs[0].trim() === shown[0] ? 1 : 2;
  return pairVerdict(row.recorded_gpt4[first === 1 ? "as_given" : "swapped"] === first ? "first" : "second");
});
const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-pairs-"));
const settings = readSettings({ PROOFRUN_DATA_DIR: dataDir, PORT: "0" });
const server = await start(settings, createLog("error"), { api: true, worker: true });

try {
  const api = apiAt(server.url, server.adminToken);
  const post = async (route: string, body: object) => {
    const reply = await api.rest("POST", `/api/v1/${route}?wait_seconds=240`, body);
    if (reply.status !== 202) throw new Error(reply.text);
    return reply.body;
  };
  const { experiment } = await post("suite_file_runs", {
    file: {
      name: "Recorded pairs",
      models: { worse: { baseUrl: model.url }, better: { baseUrl: model.url } },
      target: { instructions: "Row {{variables.row}}" },
      matrix: { model: ["worse", "better"] },
      metrics: [{ name: "Regex", options: { pattern: "." } }],
      cases: rows.map(({ input }, row) => ({ name: `Row ${row}`, input, variables: { row } })),
    },
  });
  const { createModel: judge } = await api.graphql(
    "mutation ($input: CreateModelInput!) { createModel(input: $input) { id } }",
    { input: { name: "Recorded", model: "judge", baseUrl: model.url } },
  );
  const [worse, better] = experiment.variants;
  const { results } = await post("pairwise", {
    baseline_id: worse.run_id,
    candidate_id: better.run_id,
    model_id: judge.id,
  });
  console.log(
    `${results.wins} right, ${results.ties} ties, ${results.losses} wrong, ${results.undecided} with no verdict`,
  );
} finally {
  await Promise.all([server.stop(), model.close()]);
  fs.rmSync(dataDir, { recursive: true });
}
