import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { encodeMessage } from "../../server/engine/otlp/protobuf.ts";
import type { Api } from "../../test/support/api.ts";
import { exportOf, recorded, spansIn } from "../../test/support/otlp.ts";

/** With six spans each, that is close to an exporter's batch of 512. */
const TRACES_PER_REQUEST = 85;
const SPANS_PER_TRACE = 6;
const SPANS_PER_REQUEST = TRACES_PER_REQUEST * SPANS_PER_TRACE;
const EXPORTERS = 4;

export interface Traffic {
  /** The numbers of the requests that were answered with 200. */
  acknowledged: Set<number>;
  /** Gives the spans a second that were taken in. An exporter also stops when it cannot reach the server. */
  stop(): Promise<number>;
}

/** Request `n` begins the traces of batch `n + 1` and ends those of batch `n`, so every trace comes in two parts. */
export function batchOf(traceId: string): number {
  return Number.parseInt(traceId.slice(-8), 16);
}

export function tracesIn(batches: number): number {
  return batches * TRACES_PER_REQUEST;
}

const BEGINS = "b0b1b2b3";
const ENDS = "e0e1e2e3";

/** What Pydantic AI really sends for an answer with two tool calls. The batches' numbers are written into it later. */
const TEMPLATE = (() => {
  const trace = spansIn(recorded("pydantic-ai")).slice(-SPANS_PER_TRACE);
  const bytes = (hex: string | undefined) => hex && Buffer.from(hex, "hex");
  const spans = Array.from({ length: TRACES_PER_REQUEST }, () =>
    crypto.randomUUID().replaceAll("-", "").slice(8),
  ).flatMap((stem) =>
    trace.map((span: { spanId: string; parentSpanId?: string }, index: number) => ({
      ...span,
      traceId: bytes(stem + (index < SPANS_PER_TRACE / 2 ? BEGINS : ENDS)),
      spanId: bytes(span.spanId),
      parentSpanId: bytes(span.parentSpanId),
    })),
  );
  return Buffer.from(encodeMessage("ExportTraceServiceRequest", exportOf(spans)));
})();

const [BEGINNINGS = [], ENDINGS = []] = [BEGINS, ENDS].map((mark) =>
  [...TEMPLATE.toString("hex").matchAll(new RegExp(mark, "g"))].map(({ index }) => index / 2),
);

let requests = 0;

/** Sends spans at this rate, or as fast as they are taken. */
export function startTraffic({ url, token }: Api, spansPerSecond = Number.POSITIVE_INFINITY): Traffic {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/x-protobuf" };
  const acknowledged = new Set<number>();
  const startedAt = performance.now();
  let sent = 0;
  let isStopped = false;

  async function exporter(): Promise<void> {
    const body = Buffer.from(TEMPLATE);
    while (true) {
      await sleep(startedAt + (sent++ * SPANS_PER_REQUEST * 1000) / spansPerSecond - performance.now());
      if (isStopped) return;
      const number = ++requests;
      for (const offset of BEGINNINGS) body.writeUInt32BE(number + 1, offset);
      for (const offset of ENDINGS) body.writeUInt32BE(number, offset);
      const reply = await fetch(`${url}/v1/traces`, { method: "POST", headers, body }).catch(() => null);
      if (!reply) return;
      assert.deepEqual([reply.status, await reply.text()], [200, ""]);
      acknowledged.add(number);
    }
  }

  const exporters = Array.from({ length: EXPORTERS }, exporter);
  return {
    acknowledged,
    async stop() {
      isStopped = true;
      const rate = (acknowledged.size * SPANS_PER_REQUEST * 1000) / (performance.now() - startedAt);
      await Promise.all(exporters);
      return rate;
    },
  };
}
