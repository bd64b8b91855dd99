import { expect, onTestFinished, test } from "vitest";
import { NO_RETRIES } from "../../../server/engine/providers/retries.ts";
import { startModelServer } from "../../support/model-server.ts";
import { setUp } from "./setup.ts";

const retries = { ...NO_RETRIES, interruptedMs: 60_000 };

test("a new process waits for a model that refuses connections, for a run that it has taken over", async () => {
  const { server, ask, observed } = await setUp(undefined, {}, { retries, acceptedAt: 0 });
  await server.close();
  const asking = ask();
  await expect.poll(() => observed).toContain("MODEL_UNAVAILABLE");
  onTestFinished((await startModelServer(() => "Back", Number(new URL(server.url).port))).close);
  expect(await asking).toMatchObject({ content: "Back" });
});

test("a run whose model has never answered it is not kept waiting", async () => {
  const { server, ask } = await setUp(undefined, {}, { retries, acceptedAt: Date.now() + 3_600_000 });
  await server.close();
  await expect(ask()).rejects.toMatchObject({ code: "MODEL_UNAVAILABLE" });
});
