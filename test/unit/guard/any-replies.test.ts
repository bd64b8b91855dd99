import fc from "fast-check";
import { expect, test } from "vitest";
import { inTurn } from "../../support/model-server.ts";
import { WIRES } from "../../support/model-wires.ts";
import { APIS, PATHS, raw, startRig } from "./rig.ts";

// Every blocked tool has a Z in each half of its name, and nothing else in a reply has one. So no client, however it
// parses or joins what it is given, can arrive at a blocked call from a text without a Z.
const ALLOWED = ["transfer_to_billing", "look_up"];
const BLOCKED = ["ZZ", "Zlook_upZ", "Ztransfer_to_Z"];

const turns = fc.record({
  content: fc.constantFrom(null, "", "Done.", 'data: {"a":\n\n'),
  reasoning: fc.constantFrom(undefined, "Hm."),
  names: fc.array(fc.constantFrom(...ALLOWED, ...BLOCKED), { maxLength: 3 }),
  given: fc.constantFrom("{}", '{"name":"look_up"}', '{"order', ""),
});

function written(api, stream, { names, given, ...turn }, serial) {
  const calls = names.map((name, index) => ({ id: `call_${serial}_${index}`, name, arguments: given }));
  const wire = WIRES[`/v1${PATHS[api]}`];
  const whole = { ...turn, serial, model: "m", calls, usage: { inputTokens: 1, outputTokens: 2 } };
  return stream ? wire.stream(whole) : JSON.stringify(wire.body(whole));
}

/** Replaces one of the matches, if there is any. */
function replaceOne(text, pattern, at, replacement) {
  const found = [...text.matchAll(pattern)];
  const match = found[at % found.length];
  return match ? text.slice(0, match.index) + replacement(match[0]) + text.slice(match.index + match[0].length) : text;
}

const EVENT = /.+?\n\n/gs;
/** A tool's name, and not an argument that is called "name". */
const NAME = /(?<!"input":\{)"name":"\w+"/g;
const eventsOf = (text) => text.match(EVENT) ?? [""];

/** What a faulty server or gateway might do to a reply. `stranger` is another reply, which calls a blocked tool. */
const DAMAGE = {
  "cut short": (text, at) => text.slice(0, at % (text.length + 1)),
  "event lost": (text, at) => replaceOne(text, EVENT, at, () => ""),
  "event repeated": (text, at) => replaceOne(text, EVENT, at, (event) => event + event),
  "event of another reply": (text, at, stranger) =>
    replaceOne(text, EVENT, at, (event) => event + eventsOf(stranger).find((each) => each.includes("Z"))),
  "another reply after it": (text, _, stranger) => text + stranger,
  "name allowed in one place": (text, at) => replaceOne(text, NAME, at, () => '"name":"look_up"'),
  "name blocked in one place": (text, at) => replaceOne(text, NAME, at, () => '"name":"ZZ"'),
  "name in a list": (text, at) => replaceOne(text, NAME, at, () => '"name":["ZZ"]'),
  "name given twice": (text, at) => replaceOne(text, NAME, at, (name) => `"name":"ZZ",${name}`),
  "one id for all": (text) => text.replace(/call_\d+_\d+/g, "call_0"),
  "one index for all": (text) => text.replace(/index":\d+/g, 'index":0'),
  "second choice": (text, at) =>
    replaceOne(text, /"choices":\[/g, at, (start) => `${start}{"message":{},"finish_reason":"stop"},`),
  "unknown type": (text, at) =>
    replaceOne(text, /"type":"(?:function|function_call|tool_use)"/g, at, () => '"type":"action"'),
  "token limit": (text) => text.replace(/(?<=(?:_reason|status)":")\w+/g, "max_tokens"),
  "error beside it": (text, at) => replaceOne(text, /\{(?="(?:id|type)")/g, at, () => '{"error":"Overloaded.",'),
};

const damage = fc.array(fc.tuple(fc.constantFrom(...Object.keys(DAMAGE)), fc.nat()), { maxLength: 2 });

test.each(APIS)("whatever the replies in %s, no call outside allowTools reaches the agent", async (api) => {
  const rig = await startRig(undefined, { allowTools: ["transfer_to_*", "look_up"] });
  const statuses = [];
  const replies = fc.array(fc.tuple(turns, damage, fc.constantFrom(200, 200, 200, 200, 200, 500)), {
    minLength: 1,
    maxLength: 3,
  });
  const property = fc.asyncProperty(fc.boolean(), replies, async (stream, sequence) => {
    const stranger = written(api, stream, { names: ["ZZ"], given: "{}" }, 9);
    const scripted = sequence.map(([turn, harms, status], serial) => ({
      status,
      body: harms.reduce((text, [harm, at]) => DAMAGE[harm](text, at, stranger), written(api, stream, turn, serial)),
    }));
    rig.model.script(inTurn(...scripted, "Done."));
    const session = rig.begin();
    const { status, text } = await rig.ask(api, { stream });
    const { fault, toolCalls } = session.end();
    statuses.push(status);

    expect(toolCalls.filter(({ name, executed }) => executed && !ALLOWED.includes(name))).toEqual([]);
    if (status === 200) return void expect(text).not.toContain("Z");
    // An error may name a tool, but only within its message.
    const { error, ...rest } = JSON.parse(text);
    expect(JSON.stringify([rest, { ...error, message: error.message.length }])).not.toContain("Z");
    expect(fault).not.toBeNull();
  });
  await fc.assert(property, { seed: 15, unbiased: true, numRuns: Number(process.env.GUARD_RUNS ?? 120) });
  expect(new Set(statuses)).toEqual(new Set([200, 400, 500, 502]));
});

test.each(APIS)("of sound replies in %s, every call is recorded and every allowed one is passed on", async (api) => {
  const rig = await startRig(undefined, { allowTools: ["transfer_to_*", "look_up"] });
  const property = fc.asyncProperty(fc.boolean(), fc.array(turns, { maxLength: 3 }), async (stream, given) => {
    const sequence = [...given, { content: "Done.", names: [] }];
    rig.model.script(inTurn(...sequence.map((turn, serial) => raw(written(api, stream, turn, serial)))));
    const session = rig.begin();
    const { text } = await rig.ask(api, { stream });
    const { fault, toolCalls } = session.end();

    const last = sequence.findIndex(({ names }) => names.length === 0 || names.some((name) => ALLOWED.includes(name)));
    expect(fault).toBeNull();
    expect(toolCalls.map(({ name }) => name)).toEqual(sequence.slice(0, last + 1).flatMap(({ names }) => names));
    const passed = sequence[last].names.flatMap((name, index) =>
      ALLOWED.includes(name) ? `call_${last}_${index}` : [],
    );
    expect([...new Set(text.match(/call_\d+_\d+/g))]).toEqual(passed);
  });
  await fc.assert(property, { seed: 15, numRuns: 20 });
});
