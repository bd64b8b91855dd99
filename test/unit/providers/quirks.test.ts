import { expect, test } from "vitest";
import { inTurn, type ModelReply, type ModelScript, modelError } from "../../support/model-server.ts";
import { setUp } from "./setup.ts";

const schema = { name: "verdict", schema: { type: "object", required: ["marker"] } };

const reasoningModel: ModelScript = ({ body }) => {
  if ("max_tokens" in body) {
    return modelError(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", {
      param: "max_tokens",
    });
  }
  return body.temperature === 0 ? modelError(400, "Unsupported value: 'temperature' does not support 0.") : "OK";
};

test("rejected parameters are renamed or dropped, and that is remembered for the model", async () => {
  const { ask, bodies, model } = await setUp(reasoningModel);
  const defaults = { temperature: 0, max_tokens: 50, seed: 1 };
  await ask({ defaults });
  await ask({ defaults });
  expect(bodies()).toHaveLength(4);
  expect(bodies()[3]).toEqual({ model: "scripted", messages: expect.any(Array), max_completion_tokens: 50, seed: 1 });

  await ask({ defaults: { temperature: 1 } });
  expect(bodies()[4]).toMatchObject({ temperature: 1 });
  model.id = "another";
  await ask({ defaults });
  expect(bodies()[5]).toMatchObject(defaults);
});

test("calls that are refused at the same time all adapt", async () => {
  const { ask } = await setUp(reasoningModel, { parameters: { temperature: 0, max_tokens: 50 }, concurrency: 4 });
  const replies = await Promise.all(Array.from({ length: 12 }, () => ask()));
  expect(replies.map(({ content }) => content)).toEqual(Array(12).fill("OK"));
});

test("a validation error that echoes the request drops only the field that it names", async () => {
  const { ask, bodies } = await setUp(({ body }) => {
    const detail = [{ type: "extra_forbidden", loc: ["body", "seed"], input: body }];
    return "seed" in body ? { status: 422, body: { detail } } : "OK";
  });
  await ask({ defaults: { temperature: 0, seed: 1 } });
  expect(bodies()).toHaveLength(2);
  expect(bodies()[1]).toMatchObject({ temperature: 0 });
});

test("a value that the user got wrong is reported, not dropped", async () => {
  const { ask, bodies } = await setUp(() => modelError(400, "'temperature' must be at most 2."), {
    parameters: { temperature: 7 },
  });
  await expect(ask()).rejects.toThrow("must be at most 2");
  expect(bodies()).toHaveLength(1);
});

test("tools are never dropped, nor a parameter whose name is only a word in the message", async () => {
  const { ask, bodies } = await setUp(() => modelError(400, "Unsupported: 'tools'. Please stop.", { param: "tools" }));
  const tools = [{ name: "f", description: null, parameters: null }];
  await expect(ask({ tools, defaults: { stop: "x" } })).rejects.toMatchObject({ code: "MODEL_REJECTED" });
  expect(bodies()).toHaveLength(1);
});

test("a server that refuses whatever is sent ends the adapting, and nothing is remembered", async () => {
  const { ask, bodies, server } = await setUp(() =>
    modelError(400, "Unsupported: response_format max_tokens max_completion_tokens"),
  );
  await expect(ask({ schema, defaults: { max_tokens: 1 } })).rejects.toMatchObject({ code: "MODEL_REJECTED" });
  expect(bodies()).toHaveLength(5);
  server.script(() => "{}");
  await ask({ schema, defaults: { max_tokens: 1 } });
  expect(bodies()[5]).toMatchObject({ max_tokens: 1, response_format: { type: "json_schema" } });
});

test("a schema steps down to json_object and then to the prompt alone", async () => {
  const { ask, bodies } = await setUp(({ body }) =>
    body.response_format ? modelError(400, "response_format is unavailable") : "{}",
  );
  await ask({ schema });
  await ask({ schema });
  expect(bodies().map((body) => body.response_format?.type)).toEqual([
    "json_schema",
    "json_object",
    undefined,
    undefined,
  ]);
  expect(bodies().map(({ messages }) => messages[0]?.content.includes("marker"))).toEqual([false, true, true, true]);
});

test("once a server has ignored a schema, the prompt spells it out", async () => {
  const { ask, bodies } = await setUp(
    inTurn<ModelReply>("<think>Hm</think>{}", { content: "{", finishReason: "length" }, "Looks good!"),
  );
  for (let call = 0; call < 4; call++) await ask({ schema });
  expect(bodies().map(({ messages }) => messages[0]?.content.includes("marker"))).toEqual([false, false, false, true]);
});

test("instructions move into the user's message for a model with no system role", async () => {
  const { ask, bodies } = await setUp(({ body }) =>
    body.messages[0]?.role === "system" ? modelError(500, "System role not supported") : "OK",
  );
  await ask({
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Hi" },
    ],
  });
  expect(bodies()[1]?.messages).toEqual([{ role: "user", content: "Be brief.\n\nHi" }]);
});
