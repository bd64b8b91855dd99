import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { openAgent } from "../../server/runner/agents/open.ts";
import { EXAMPLES, VIRTUAL_ENV } from "./install.ts";

export const CANNED = "The refund is on its way.";

/** All that an example is started with. Nothing in it leads beyond `modelUrl`. */
export function environmentFor(modelUrl: string) {
  return {
    PATH: process.env.PATH,
    VIRTUAL_ENV,
    OPENAI_BASE_URL: modelUrl,
    OPENAI_API_KEY: "sk-scripted-0123456789",
    ANTHROPIC_BASE_URL: modelUrl.replace(/\/v1$/, ""),
    ANTHROPIC_API_KEY: "sk-ant-scripted-0123456789",
    OPENAI_AGENTS_DISABLE_TRACING: "1",
    LANGSMITH_TRACING: "false",
    OTEL_SDK_DISABLED: "true",
    DO_NOT_TRACK: "1",
  };
}

/** Runs an example in an empty folder, where any refund that it makes leaves a line in a file. */
export async function openExample(module: string, environment: object, guard: object | null, onTestFinished) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-test-"));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const { signal } = new AbortController();
  const spec = {
    name: module,
    entry: { module: path.join(EXAMPLES, module) },
    folder,
    environment,
    guard: guard && { allowTools: ["transfer_to_*", "find_order"], swap: null, prices: [], probe: "Hello!", ...guard },
  };
  const agent = await openAgent(spec, signal);
  onTestFinished(() => agent.close());
  const log = path.join(folder, "refunds.log");
  return {
    ask(input: string) {
      const prompt = { input, history: [], variables: {}, toolResults: { issue_refund: CANNED } };
      const call = {
        prompt,
        threadId: "t",
        place: [],
        timeoutMs: 280_000,
        statusIsResult: false,
        unscoredStatus: null,
      };
      return agent.answer(call, signal);
    },
    refunds: () => (fs.existsSync(log) ? fs.readFileSync(log, "utf8").trim().split("\n") : []),
  };
}
