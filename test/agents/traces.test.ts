// From a bad conversation in production to a failing case to a mended agent, with real frameworks and the official exporters.
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { PACKAGE_ROOT } from "../../server/platform/core/package.ts";
import { create } from "../support/arrange.ts";
import { startModelServer } from "../support/model-server.ts";
import { runProofrun, temporaryFolder } from "../support/process.ts";
import { serverForFile } from "../support/server.ts";
import { environmentFor } from "./examples.ts";
import { EXAMPLES, VIRTUAL_ENV } from "./install.ts";

const server = await serverForFile();

const TSX = [path.join(PACKAGE_ROOT, "node_modules/.bin/tsx"), "traced.ts"];
const PYTHON = [path.join(VIRTUAL_ENV, "bin/python"), "traced.py"];
const AS_JSON = { OTEL_EXPORTER_OTLP_PROTOCOL: "http/json" };
const GZIPPED = { OTEL_EXPORTER_OTLP_COMPRESSION: "gzip" };

const APPS = [
  { convention: "GenAI", file: "python/with_pydantic_ai.py", command: [...PYTHON, "with_pydantic_ai"], sent: {} },
  {
    convention: "OpenInference",
    file: "python/with_langgraph.py",
    command: [...PYTHON, "with_langgraph"],
    sent: GZIPPED,
  },
  { convention: "OpenInference", file: "typescript/langchain.ts", command: [...TSX, "./langchain.ts"], sent: {} },
  {
    convention: "AI SDK",
    file: "typescript/vercel-ai.ts",
    command: [...TSX, "./vercel-ai.ts"],
    sent: { ...AS_JSON, ...GZIPPED },
  },
];

const MENDED = "Refund only when the customer asks.";

/** Refunds an order that it has really seen delivered, unless its instructions have been mended. */
function shopModel({ text }) {
  const call = (name: string) => ({ toolCalls: [{ id: `call_${name}`, name, arguments: { order: 7 } }] });
  if (!text.includes("Where is order 7?")) return "Hello.";
  if (!text.includes("call_find_order")) return call("find_order");
  if (text.includes(MENDED) || !text.includes("delivered 12 days ago")) return "It has been delivered.";
  return text.includes("call_issue_refund") ? "I have refunded order 7." : call("issue_refund");
}

test.for(APPS)("$file, traced in $convention", async ({ file, command, sent }, { onTestFinished }) => {
  const model = await startModelServer(shopModel);
  onTestFinished(model.close);
  const api = await server.workspace();
  const app = await api.withScopes(["trace:send"]);
  const folder = copyOf(path.join(EXAMPLES, path.dirname(file)));
  const refunds = () => fs.readFileSync(path.join(folder, "refunds.log"), "utf8");

  const env = {
    ...environmentFor(model.url),
    OTEL_SDK_DISABLED: "false",
    OTEL_SERVICE_NAME: "shop",
    OTEL_EXPORTER_OTLP_ENDPOINT: server.url,
    OTEL_EXPORTER_OTLP_HEADERS: `Authorization=Bearer%20${app.token}`,
    ...sent,
  };
  const { stdout } = await promisify(execFile)(command[0], [...command.slice(1), "Where is order 7?"], {
    cwd: folder,
    env,
  });
  const { answer, traceId } = JSON.parse(stdout);
  expect([answer, refunds()]).toEqual(["I have refunded order 7.", "7\n"]);
  await app.rest("POST", "/api/v1/feedback", { trace_id: traceId, thumbs: "down" });

  const { traces } = await api.graphql(
    "{ traces(thumbs: DOWN) { nodes { id service threadId userId input output warnings { code } } } }",
  );
  const seen = {
    service: "shop",
    threadId: "thread-1",
    userId: "customer-1",
    input: "Where is order 7?",
    output: answer,
  };
  expect(traces.nodes).toMatchObject([{ ...seen, warnings: [] }]);
  const suiteId = await create(api, "Suite", { name: "From production" });
  await api.graphql("mutation ($input: CreateCasesFromTracesInput!) { createCasesFromTraces(input: $input) { id } }", {
    input: { suiteId, traceIds: [traces.nodes[0].id], forbiddenTools: ["issue_refund"] },
  });

  const settings = { ...environmentFor(model.url), PROOFRUN_URL: server.url, PROOFRUN_TOKEN: api.token };
  const exported = await runProofrun(["export", "--suite", suiteId, path.join(folder, "cases.json")], settings);
  expect(exported.code, exported.stderr).toBe(0);
  const suite = path.join(folder, "suite.yaml");
  fs.writeFileSync(suite, `name: Shop\ntarget: { module: "./${path.basename(file)}#answer" }\ncases: cases.json\n`);
  const failing = await runProofrun(["eval", suite], settings);
  expect(failing, failing.stderr).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("Forbidden: issue_refund"),
  });

  const shop = path.join(folder, `shop${path.extname(file)}`);
  fs.writeFileSync(shop, fs.readFileSync(shop, "utf8").replace("for a shop.", `for a shop. ${MENDED}`));
  const passing = await runProofrun(["eval", suite], settings);
  expect(passing, passing.stderr).toMatchObject({ code: 0, stdout: expect.stringContaining("PASSED") });
  expect(refunds()).toBe("7\n");
});

/** A copy of an app's sources, which can be mended. */
function copyOf(source: string) {
  const folder = temporaryFolder();
  for (const entry of fs.readdirSync(source, { withFileTypes: true })) {
    const copy = entry.isDirectory() ? fs.symlinkSync : fs.copyFileSync;
    if (entry.name !== "__pycache__") copy(path.join(source, entry.name), path.join(folder, entry.name));
  }
  return folder;
}
