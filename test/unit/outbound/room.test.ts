import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { createOutbound } from "../../../server/platform/outbound/outbound.ts";
import { createRoom, reserve } from "../../../server/platform/outbound/room.ts";
import { type HttpReply, startHttpServer } from "../../support/http-server.ts";

const NEVER = 600_000;
const { signal } = new AbortController();
const nextTurn = () => new Promise(setImmediate);

test("a full room lets one overdraw it, the others follow in turn, and a small share never waits", async () => {
  const room = createRoom({ bytes: 100, freeBytes: 10, patienceMs: NEVER });
  const granted: number[] = [];
  const shares = [100, 50, 50, 50, 10].map((bytes, index) => {
    const share = room.share();
    reserve(share, bytes, signal).then(() => granted.push(index));
    return share;
  });
  await nextTurn();
  expect(granted).toEqual([0, 1, 4]);
  shares[1]?.release();
  await nextTurn();
  expect(granted).toEqual([0, 1, 4, 2]);
  shares[0]?.release();
  await nextTurn();
  expect(granted).toEqual([0, 1, 4, 2, 3]);
});

test("a holder that hangs stops nobody for good", async () => {
  const room = createRoom({ bytes: 100, freeBytes: 0, patienceMs: 5 });
  room.share().hold(1000);
  const granted: number[] = [];
  expect([0, 1].map((index) => room.share().ask(500, () => granted.push(index)))).toEqual([false, false]);
  await expect.poll(() => granted).toEqual([0, 1]);
});

const TEXT = "0123456789".repeat(100_000);

test.each<[string, HttpReply]>([
  ["plain", TEXT],
  ["compressed", { raw: (response) => response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(TEXT)) }],
  [
    "ended by closing",
    { raw: (response) => response.socket?.end(`HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n${TEXT}`) },
  ],
])("a large reply that is %s is left unread while the room is held, and then arrives whole", async (_, reply) => {
  const outbound = createOutbound({ allowPrivate: true, room: { bytes: 1000, freeBytes: 1000, patienceMs: NEVER } });
  const server = await startHttpServer(({ path }) => (path === "/small" ? "OK" : reply));
  onTestFinished(async () => void (await Promise.all([outbound.close(), server.close()])));
  const holder = outbound.room.share();
  holder.hold(10_000);
  let seen = 0;
  const get = (path: string, watch?: (chunk: Buffer) => "partial") =>
    outbound.request({ url: server.url + path, method: "GET", headers: {}, signal, watch });
  const large = get("/large", (chunk) => {
    seen += chunk.length;
    return "partial";
  });
  await expect.poll(() => seen).toBeGreaterThan(0);
  expect((await get("/small")).text).toBe("OK");
  expect(seen).toBeLessThan(TEXT.length / 2);
  holder.release();
  expect((await large).text === TEXT).toBe(true);
});
