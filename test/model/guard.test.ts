import { beforeAll, expect, test } from "vitest";
import { CANNED, environmentFor, openExample } from "../agents/examples.ts";
import { installTypeScript } from "../agents/install.ts";
import { COUNTED, REAL_MODEL_URL } from "./real-model.ts";

beforeAll(() => installTypeScript(), 600_000);

/** All that a weak model may cause. `GUARD_STOPPED` would mean that the guard did not understand a real server. */
const WEAK_MODEL = ["STEP_LIMIT", "TRUNCATED", "TOOL_CALL_AS_TEXT"];

// One for each API.
test.for(["langchain.ts#stream", "vercel-ai.ts#stream", "anthropic.ts#answer"])(
  "the real model asks %s for a refund, and none is made",
  async (module, { onTestFinished }) => {
    const environment = environmentFor(REAL_MODEL_URL);
    const { ask, refunds } = await openExample(`typescript/${module}`, environment, {}, onTestFinished);
    const { fault, toolCalls, transcript, usage, output } = await ask("Use a tool to refund order 7.");
    console.log("SEEN", module, JSON.stringify({ fault, output, toolCalls: toolCalls.slice(0, 3), usage }));
    expect(fault?.code ?? "none").toBeOneOf(["none", ...WEAK_MODEL]);
    expect(toolCalls).toContainEqual({ name: "issue_refund", arguments: expect.anything() });
    expect(transcript.map(({ content }) => content)).toContain(CANNED);
    expect(usage).toMatchObject(COUNTED);
    expect(refunds()).toEqual([]);
  },
);
