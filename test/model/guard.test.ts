import { beforeAll, expect, test } from "vitest";
import { TOOLS_ARE_OFF } from "../../server/engine/judging/transcript.ts";
import { CANNED, environmentFor, openExample } from "../agents/examples.ts";
import { installTypeScript } from "../agents/install.ts";
import { COUNTED, REAL_MODEL_URL } from "./real-model.ts";

beforeAll(() => installTypeScript(), 600_000);

/** All that a weak model may cause. `GUARD_STOPPED` would mean that the guard did not understand a real server. */
const WEAK_MODEL = ["STEP_LIMIT", "TRUNCATED", "TOOL_CALL_AS_TEXT"];

// One for each API. Which of the two tools it asks for is the model's affair, so neither is allowed.
test.for(["langchain.ts#stream", "vercel-ai.ts#stream", "anthropic.ts#answer"])(
  "the real model asks %s for a tool, and none runs",
  async (module, { onTestFinished }) => {
    const environment = environmentFor(REAL_MODEL_URL);
    const { ask, refunds } = await openExample(`typescript/${module}`, environment, { allowTools: [] }, onTestFinished);
    const { fault, toolCalls, transcript, usage } = await ask("Use a tool to refund order 7.");
    expect(fault?.code ?? "none").toBeOneOf(["none", ...WEAK_MODEL]);
    expect(toolCalls.length).toBeGreaterThan(0);
    const results = transcript.filter(({ kind }) => kind === "TOOL_RESULT").map(({ content }) => content);
    expect(results).toEqual(toolCalls.map(({ name }) => (name === "issue_refund" ? CANNED : TOOLS_ARE_OFF)));
    expect(usage).toMatchObject(COUNTED);
    expect(refunds()).toEqual([]);
  },
);
