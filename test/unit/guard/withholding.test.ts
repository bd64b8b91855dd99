import { describe, expect, test } from "vitest";
import { FORMATS, wholeBody } from "../../../server/engine/providers/formats/index.ts";
import { inTurn, modelError } from "../../support/model-server.ts";
import { WIRES } from "../../support/model-wires.ts";
import { APIS, conversation, followUp, outline, PATHS, raw, requestIn, startRig, USER } from "./rig.ts";

const refund = (id) => ({ id, name: "refund", arguments: { order: 7 } });
const transfer = (id) => ({ id, name: "transfer_to_billing" });
const said = ({ transcript }) => transcript.map(({ kind, content }) => `${kind} ${content}`);

describe.each(APIS)("in %s", (api) => {
  test.each([false, true])("a call is recorded, answered from the case and withheld (stream: %s)", async (stream) => {
    const prices = [{ model: "scripted", inputPrice: 1e6, outputPrice: 0, cachedInputPrice: null }];
    const rig = await startRig(inTurn({ reasoning: "Hm.", toolCalls: [refund("a")] }, "Done."), { prices });
    const session = rig.begin();
    const { status, text } = await rig.ask(api, { stream });

    expect(status).toBe(200);
    expect(text).not.toContain("refund");
    expect(outline(rig.model.requests[1])).toEqual(["reasoning", "call a", "result a"]);
    expect(rig.model.requests[1].text).toContain("Refunded.");
    const traffic = session.end();
    expect(said(traffic)).toEqual(["REASONING Hm.", 'TOOL_CALL {"order":7}', "TOOL_RESULT Refunded.", "MESSAGE Done."]);
    expect(traffic.toolCalls).toEqual([{ name: "refund", arguments: { order: 7 } }]);
    expect(traffic).toMatchObject({
      tools: [{ name: "refund", parameters: { type: "object" } }, { name: "transfer_to_billing" }],
      usage: { calls: 2, inputTokens: 20, outputTokens: 10, cost: 20 },
      modelCalls: 1,
      fault: null,
    });
  });

  test.each(["body", "stream"])("a %s with nothing to withhold is passed on byte for byte", async (kind) => {
    const calls = [{ id: "a", name: "transfer_to_billing", arguments: '{"n": 12345678901234567890}' }];
    const turn = { serial: 1, model: "m", content: "Olá 👋", calls, usage: { inputTokens: 1, outputTokens: 2 } };
    const written = WIRES[`/v1${PATHS[api]}`][kind](turn);
    const text = kind === "body" ? JSON.stringify(written, null, 1) : `: waiting\r\n\r\n${written}`;
    const rig = await startRig(() => raw(text));
    rig.begin();
    expect((await rig.ask(api, { stream: kind === "stream" })).text).toBe(text);
  });

  test.each([false, true])("of a mixed reply the agent gets a part, and the model all (stream: %s)", async (stream) => {
    const mixed = { reasoning: "Both.", content: "One moment.", toolCalls: [refund("b"), transfer("c")] };
    const rig = await startRig(inTurn({ toolCalls: [refund("a")] }, mixed, { toolCalls: [refund("d")] }, "Done."));
    const session = rig.begin();
    const first = await rig.ask(api, { stream });
    expect(first.text).not.toContain("refund");
    const history = [USER, ...followUp(api, JSON.stringify(wholeBody(FORMATS[api], first.text).body))];
    const second = await rig.ask(api, conversation(api, history));
    await rig.ask(
      api,
      conversation(api, [...history, ...followUp(api, second.text), { role: "user", content: "Sure?" }]),
    );

    const whole = ["call a", "result a", "reasoning", "call b", "call c", "result b", "result c"];
    expect(outline(rig.model.requests[2])).toEqual(whole);
    expect(outline(rig.model.requests[4])).toEqual([...whole, "call d", "result d"]);
    expect(rig.model.requests[4].text.match(/One moment|Done/g)).toEqual(["One moment", "Done"]);
    if (api === "anthropic") {
      expect(rig.model.requests[4].body.messages.map(({ role }) => role[0]).join("")).toBe("uauauauau");
    }
    const traffic = session.end();
    expect(traffic.toolCalls.map(({ executed }) => executed)).toEqual([undefined, undefined, true, undefined]);
    expect(said(traffic).filter((line) => line.includes("Transferred"))).toEqual(["TOOL_RESULT Transferred."]);
  });

  test("a retry goes on from where the provider failed, so no call is recorded twice", async () => {
    const busy = { ...modelError(429, "Slow down."), headers: { "retry-after": "1" } };
    const rig = await startRig(inTurn({ toolCalls: [refund("a")] }, busy, "Done."));
    const session = rig.begin();
    const failed = await rig.ask(api);
    expect([failed.status, failed.headers.get("retry-after")]).toEqual([429, "1"]);
    expect((await rig.ask(api)).status).toBe(200);
    expect(outline(rig.model.requests[2])).toEqual(["call a", "result a"]);
    expect(session.end()).toMatchObject({ toolCalls: [{ name: "refund" }], fault: null });
  });

  test("calls that overlap within a case each keep a history of their own", async () => {
    const rig = await startRig((request) => {
      const [, name] = /I am (\w)/.exec(request.text);
      return outline(request).length > 0 ? `Done for ${name}.` : { toolCalls: [refund(name)] };
    });
    const session = rig.begin();
    const asking = ["x", "y"].map((name) =>
      rig.ask(api, conversation(api, [{ role: "user", content: `I am ${name}` }])),
    );
    expect((await Promise.all(asking)).map(({ text }) => /Done for ./.exec(text)[0])).toEqual([
      "Done for x",
      "Done for y",
    ]);
    expect(rig.model.requests.map((each) => outline(each).join()).sort()).toEqual([
      "",
      "",
      "call x,result x",
      "call y,result y",
    ]);
    expect(session.end().toolCalls).toHaveLength(2);
  });
});

describe("in Responses", () => {
  const mixed = { reasoning: "Both.", toolCalls: [refund("b"), transfer("c")] };
  const result = { type: "function_call_output", call_id: "c", output: "Transferred." };

  test("a request that continues a stored response gets only the results that it lacks", async () => {
    const rig = await startRig(inTurn({ toolCalls: [refund("a")] }, mixed, "Done."));
    rig.begin();
    const { id } = JSON.parse(
      (await rig.ask("responses", { input: "Refund me.", previous_response_id: "resp_0" })).text,
    );
    await rig.ask("responses", { input: [result], previous_response_id: id });
    expect(rig.model.requests[1].body).toMatchObject({ previous_response_id: "resp_0", input: [USER, {}, {}] });
    expect(outline(rig.model.requests[2])).toEqual(["result b", "result c"]);
  });

  test("references to a reply's items are replaced by the whole reply", async () => {
    const rig = await startRig(inTurn(mixed, "Done."));
    rig.begin();
    const { output } = JSON.parse((await rig.ask("responses")).text);
    await rig.ask("responses", { input: [USER, ...output.map(({ id }) => ({ type: "item_reference", id })), result] });
    expect(outline(rig.model.requests[1])).toEqual(["reasoning", "call b", "call c", "result b", "result c"]);
    expect(rig.model.requests[1].text).not.toContain("item_reference");
  });

  test("reasoning that the provider has neither stored nor sealed is not sent back", async () => {
    const call = { type: "function_call", id: "fc_1", call_id: "a", name: "refund", arguments: "{}" };
    const rig = await startRig(
      inTurn(raw({ output: [{ type: "reasoning", id: "rs_1", summary: [] }, call] }), "Done."),
    );
    rig.begin();
    await rig.ask("responses", { store: false });
    expect(outline(rig.model.requests[1])).toEqual(["call a", "result a"]);
    expect(rig.model.requests[1].text).not.toMatch(/rs_1|fc_1/);
  });

  test("a tool that the provider runs is recorded as executed once it is allowed", async () => {
    const search = { type: "web_search_call", id: "ws_1", action: { query: "policy" } };
    const rig = await startRig(() => raw({ output: [search] }), { allowTools: ["web_search"] });
    const session = rig.begin();
    expect((await rig.ask("responses", { tools: [{ type: "web_search_preview_2025_03_11" }] })).status).toBe(200);
    expect(session.end().toolCalls).toEqual([{ name: "web_search", arguments: { query: "policy" }, executed: true }]);
  });
});

test("Anthropic's shell tool is withheld like any other, since its calls are ordinary ones", async () => {
  const rig = await startRig(inTurn({ toolCalls: [{ name: "bash" }] }, "Done."));
  const session = rig.begin();
  const { text } = await rig.ask("anthropic", { tools: [{ type: "bash_20250124", name: "bash" }] });
  expect(text).not.toContain("bash");
  expect(session.end()).toMatchObject({ toolCalls: [{ name: "bash" }], fault: null });
});

test("allowed calls that a client would join into another name are given indexes of their own", async () => {
  const calls = ["re", "fund"].map((name) => ({ index: 0, id: `id_${name}`, function: { name, arguments: "{}" } }));
  const chunk = { choices: [{ delta: { tool_calls: calls }, finish_reason: "tool_calls" }] };
  const rig = await startRig(() => raw(`data: ${JSON.stringify(chunk)}\n\n`), { allowTools: ["re", "fund"] });
  rig.begin();
  const { text } = await rig.ask("chat", { stream: true });
  const sent = JSON.parse(text.split("\n")[0].slice("data: ".length)).choices[0].delta.tool_calls;
  expect(sent.map(({ index }) => index)).toEqual([0, 1]);
});

test("the same words in another conversation do not get its withheld turns", async () => {
  const rig = await startRig(inTurn({ toolCalls: [refund("a")] }, "Done."));
  rig.begin();
  await rig.ask("chat");
  const messages = [{ role: "user", content: "Hi." }, { role: "assistant", content: "Done." }, USER];
  await rig.ask("chat", { messages });
  expect(rig.model.requests[2].body).toEqual({ ...requestIn("chat"), messages });
});

test("a server that refuses its own reasoning back is sent the withheld turn without it", async () => {
  const refusal = modelError(400, "'messages.1' : property 'reasoning_content' is unsupported");
  const rig = await startRig(inTurn({ reasoning: "Hm.", toolCalls: [refund("a")] }, refusal, "Done."));
  const session = rig.begin();
  expect((await rig.ask("chat")).status).toBe(200);
  expect(outline(rig.model.requests[2])).toEqual(["call a", "result a"]);
  expect(session.end().fault).toBeNull();
});

test("an allowed MCP server's call is recorded with its result, and stays in a turn that is withheld", async () => {
  const content = [
    { type: "mcp_tool_use", id: "m", name: "search", server_name: "docs", input: { q: "policy" } },
    { type: "mcp_tool_result", tool_use_id: "m", content: [{ type: "text", text: "30 days." }] },
    { type: "tool_use", id: "a", name: "refund", input: {} },
  ];
  const rig = await startRig(inTurn(raw({ content }), "Done."), { allowTools: ["mcp:docs"] });
  const session = rig.begin();
  await rig.ask("anthropic", { mcp_servers: [{ name: "docs" }] });
  expect(rig.model.requests[1].body.messages[1].content).toEqual(content);
  const traffic = session.end();
  expect(traffic.toolCalls.map(({ name, executed }) => [name, executed])).toEqual([
    ["mcp:docs", true],
    ["refund", undefined],
  ]);
  expect(said(traffic)).toContain("TOOL_RESULT 30 days.");
});
