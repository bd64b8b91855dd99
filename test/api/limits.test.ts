import { once } from "node:events";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { LIMITS } from "../../server/platform/core/limits.ts";
import { apiAt } from "../support/api.ts";
import { addCases, create, startRun } from "../support/arrange.ts";
import { createDatabase } from "../support/database.ts";
import { spawnProofrun } from "../support/process.ts";
import { TEST_SETTINGS } from "../support/server.ts";

/** Sends a body that never ends, and gives the status that interrupts it. */
async function sendForEver(url: string, token: string) {
  const chunk = Buffer.alloc(2 ** 20, " ");
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const sending = request(url, { method: "POST", headers });
  sending.on("drain", () => sending.write(chunk)).write(chunk);
  const [response] = await once(sending, "response");
  sending.on("error", () => {}).destroy();
  return response.statusCode;
}

test("a server with a heap of 256 MiB refuses what is past each limit, and goes on", async () => {
  const database = await createDatabase();
  onTestFinished(async () => void (await database.drop()));
  const settings = { ...TEST_SETTINGS, DATABASE_URL: database.url, NODE_OPTIONS: "--max-old-space-size=256" };
  const [, url = ""] = await spawnProofrun(["serve", "--no-worker"], settings).prints(/running at (\S+)/);
  const api = apiAt(url, settings.PROOFRUN_ADMIN_TOKEN);
  const targetId = await create(api, "Agent", { name: "Limited" });
  const withCase = (fields: object) => addCases(api, { targetId }, [fields]);
  const many = <T>(length: number, item: T) => Array.from({ length }, () => item);

  expect(await sendForEver(`${url}/graphql`, api.token)).toBe(413);
  await expect(withCase({ name: "n".repeat(LIMITS.nameLength + 1) })).rejects.toThrow("at most 200 characters");
  await expect(withCase({ input: "i".repeat(30_000_000) })).rejects.toThrow("at most 1,000,000 characters");
  await expect(withCase({ tags: many(LIMITS.listLength + 1, "tag") })).rejects.toThrow("at most 1,000 items");
  await expect(withCase({ tags: many(500_000, "") })).rejects.toThrow("more than 100,000 items");
  await expect(withCase({ metadata: { wide: many(500_000, 0) } })).rejects.toThrow("more than 100,000 items");
  const deep = JSON.parse(`${"[".repeat(100)}${"]".repeat(100)}`);
  await expect(withCase({ metadata: { deep } })).rejects.toThrow("64 levels");
  await expect(addCases(api, { targetId }, many(LIMITS.casesPerRequest + 1, {}))).rejects.toThrow("100,000 cases");
  await expect(create(api, "Team", { name: "Crowd", memberIds: many(51, targetId) })).rejects.toThrow("at most 50");

  await addCases(api, { targetId }, many(10_001, {}));
  await expect(startRun(api, { targetId, trials: 101 })).rejects.toThrow("at most 100");
  await expect(startRun(api, { targetId, trials: 100 })).rejects.toThrow("1,000,000 case runs");

  const socket = new WebSocket(`${url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  await once(socket, "open");
  socket.send("m".repeat(LIMITS.socketMessageBytes + 1));
  expect((await once(socket, "close"))[0]).toBe(1009);
  expect((await fetch(`${url}/readyz`)).status).toBe(200);
}, 180_000);
