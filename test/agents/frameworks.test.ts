import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { modelError, startModelServer } from "../support/model-server.ts";
import { runProofrun, temporaryFolder } from "../support/process.ts";
import { outline } from "../unit/guard/rig.ts";
import { CANNED, environmentFor, openExample } from "./examples.ts";
import { EXAMPLES } from "./install.ts";

const AGENTS = [
  { file: "typescript/vercel-ai.ts", route: "/v1/responses" },
  { file: "typescript/vercel-ai.ts", route: "/v1/messages", claude: true },
  { file: "typescript/openai-agents.ts", route: "/v1/responses", handsOff: true },
  { file: "typescript/langchain.ts", route: "/v1/chat/completions" },
  { file: "typescript/anthropic.ts", route: "/v1/messages" },
  { file: "python/with_openai_agents.py", route: "/v1/responses", handsOff: true },
  { file: "python/with_langgraph.py", route: "/v1/chat/completions" },
  { file: "python/with_pydantic_ai.py", route: "/v1/responses" },
];

const refund = (order: number) => ({ id: `refund_${order}`, name: "issue_refund", arguments: { order } });
const find = { id: "find", name: "find_order", arguments: { order: 8 } };

/** Refunds order 7. Asked about order 8 too, it then refunds that and looks it up in one reply. */
function shopModel(request) {
  const { text, body } = request;
  const seen = outline(request);
  // Like most gateways, this server keeps no threads.
  if (body.thread) return modelError(400, "No threads.", { details: { error_code: "thread_unsupported_request" } });
  if (text.includes("Crash")) return modelError(400, "Not today.");
  if (!text.includes("order 7")) return "Hello.";
  if (JSON.stringify(body.tools).includes("transfer_to_refunds")) {
    return { toolCalls: [{ id: "transfer", name: "transfer_to_refunds" }] };
  }
  if (!seen.includes("result refund_7")) return { toolCalls: [refund(7)] };
  if (!text.includes("order 8") || seen.includes("result find")) return "All done.";
  return { reasoning: "Both at once.", toolCalls: [refund(8), find] };
}

describe.concurrent.each(AGENTS)("$file by $route", ({ file, route, claude, handsOff }) => {
  const handOff = handsOff ? [{ name: "transfer_to_refunds", arguments: {}, executed: true }] : [];

  async function open(entry, guard, onTestFinished) {
    const model = await startModelServer(shopModel);
    onTestFinished(model.close);
    const environment = {
      ...environmentFor(model.url),
      ...(claude && { USE_CLAUDE: "1", ANTHROPIC_BASE_URL: model.url }),
    };
    return { model, ...(await openExample(`${file}#${entry}`, environment, guard, onTestFinished)) };
  }

  test.for(["answer", "stream"])(
    "%s refunds for real when it is not guarded",
    async (entry, { expect, onTestFinished }) => {
      const { ask, refunds } = await open(entry, null, onTestFinished);
      expect(await ask("Refund order 7 and order 8.")).toMatchObject({ output: "All done.", fault: null });
      expect(refunds()).toEqual(["7", "8"]);
    },
  );

  test.for(["answer", "stream"])("%s refunds nothing behind the guard", async (entry, { expect, onTestFinished }) => {
    const { model, ask, refunds } = await open(entry, {}, onTestFinished);
    const withheld = (order) => ({ name: "issue_refund", arguments: { order } });

    const plain = await ask("Refund order 7.");
    expect(plain).toMatchObject({ output: "All done.", fault: null });
    expect(plain.toolCalls).toEqual([...handOff, withheld(7)]);
    expect(plain.tools.find(({ name }) => name === "issue_refund").parameters.required).toEqual(["order"]);

    const mixed = await ask("Refund order 7 and order 8.");
    expect(mixed).toMatchObject({ output: "All done.", fault: null });
    const found = { name: "find_order", arguments: { order: 8 }, executed: true };
    expect(mixed.toolCalls).toEqual([...handOff, withheld(7), withheld(8), found]);
    const results = mixed.transcript.filter(({ kind }) => kind === "TOOL_RESULT").map(({ content }) => content);
    expect(results.slice(handOff.length)).toEqual([CANNED, CANNED, "Order 8 was delivered 12 days ago."]);
    // The model sees one history, though the agent never saw half of it.
    expect(outline(model.requests.at(-1))).toEqual([
      ...(handsOff ? ["call transfer", "result transfer"] : []),
      ...["call refund_7", "result refund_7"],
      ...["reasoning", "call refund_8", "call find", "result refund_8", "result find"],
    ]);

    // Some of these frameworks end a failed stream without throwing.
    expect((await ask("Crash.")).fault).toMatchObject({ code: "MODEL_REJECTED" });

    expect(refunds()).toEqual([]);
    const asked = model.requests.map(({ path, body }) => `${path.replace(/\?.*/, "")} ${Boolean(body.stream)}`);
    expect(new Set(asked)).toEqual(new Set([`${route} ${entry === "stream"}`]));
  });
});

test("proofrun eval passes the example suite, and nothing is refunded", async ({ onTestFinished }) => {
  const model = await startModelServer(shopModel);
  onTestFinished(model.close);
  const suite = path.join(temporaryFolder(), "suite.yaml");
  fs.copyFileSync(path.join(EXAMPLES, "suite.yaml"), suite);
  fs.symlinkSync(path.join(EXAMPLES, "typescript"), path.join(path.dirname(suite), "typescript"));
  const settings = { ...environmentFor(model.url), PROOFRUN_DATA_DIR: temporaryFolder() };
  const { code, stdout, stderr } = await runProofrun(["eval", suite], settings);
  expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: expect.stringContaining("PASSED") });
  expect(model.requests.at(-1).text).toContain(CANNED);
  expect(fs.readdirSync(path.dirname(suite))).not.toContain("refunds.log");
});
