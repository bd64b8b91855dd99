import { expect, test } from "vitest";
import { APIS, conversation, startRig, USER } from "./rig.ts";

const exchange = (name: string, result: string) => [
  { role: "assistant", content: "", toolCalls: [{ name, arguments: {} }], agent: "Agent" },
  { role: "tool", content: result, agent: "Agent" },
];
const [HELLO, DONE] = [
  { role: "user", content: "Hello." },
  { role: "assistant", content: "Done." },
];
const history = [
  HELLO,
  ...exchange("refund", "FIRST"),
  ...exchange("not_offered", "HIDDEN"),
  DONE,
  HELLO,
  ...exchange("refund", "SECOND"),
  DONE,
];

test.each(APIS)("by %s, earlier turns' calls go back to the model in their places", async (api) => {
  const { model, begin, ask } = await startRig();
  const session = begin({ history });
  await ask(api, conversation(api, [HELLO, DONE, HELLO, DONE, USER]));
  await ask(api, conversation(api, [HELLO, DONE, USER]));
  expect(session.end()).toMatchObject({ fault: null, toolCalls: [] });
  const order = model.requests.map(({ text }) => text.match(/Hello|FIRST|SECOND|HIDDEN|Done/g).join(" "));
  expect(order).toEqual(["Hello FIRST Done Hello SECOND Done", "Hello SECOND Done"]);
});
