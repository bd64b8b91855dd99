import type { IncomingHttpHeaders } from "node:http";
import { type Dispatcher, errors } from "undici";
import { Fault } from "../core/fault.ts";
import { type BodyListener, type BodyReceiver, inflating, tooLarge } from "./body.ts";
import { type ConnectionError, connectionErrorOf } from "./connection-error.ts";
import type { Share } from "./room.ts";

export interface OutboundRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** Sees the body as it arrives, and can take the reply as complete though the server holds it open. */
  watch?(chunk: Buffer, head: ReplyHead): Progress;
}

/** After `ended` the server has a moment more, in which it may close the reply or report an error. */
export type Progress = "partial" | "ended" | "whole";

const LAST_WORD_MS = 100;

export interface ReplyHead {
  status: number;
  /** Names are in lower case. */
  headers: IncomingHttpHeaders;
}

export interface OutboundReply extends ReplyHead {
  text: string;
}

const utf8 = new TextDecoder();

/**
 * One request and its reply, on undici's lowest interface: streams would cost more than the rest of the call. The reply
 * is left unread while its `share` has to wait.
 */
export function exchange(dispatcher: Dispatcher, request: OutboundRequest, share: Share): Promise<OutboundReply> {
  return new Promise((resolve, reject) => {
    const { method, headers, body, signal, watch } = request;
    signal.throwIfAborted();
    const url = new URL(request.url);
    const chunks: Buffer[] = [];
    let head: ReplyHead | undefined;
    let started: Dispatcher.DispatchController | undefined;
    let lastWord: NodeJS.Timeout | undefined;

    const abort = () => {
      reject(signal.reason);
      started?.abort(new errors.RequestAbortedError());
    };
    const finish = () => {
      clearTimeout(lastWord);
      signal.removeEventListener("abort", abort);
      if (head)
        resolve({ status: head.status, headers: head.headers, text: utf8.decode(Buffer.concat(chunks.splice(0))) });
    };
    const hangUp = () => {
      finish();
      // Deferred, so that a reply that does end here keeps its connection.
      setImmediate(() => started?.abort(new errors.RequestAbortedError()));
    };
    const fail = (error: Error) => {
      if (lastWord) return finish();
      signal.removeEventListener("abort", abort);
      reject(explained(error, url.host, head ? "replying" : started ? "sent" : "unsent"));
    };
    const readOn = () => {
      receiver.inflater?.resume();
      started?.resume();
    };
    const listener: BodyListener = {
      onData(chunk) {
        chunks.push(chunk);
        if (!share.ask(chunk.length, readOn)) {
          receiver.inflater?.pause();
          started?.pause();
        }
        const progress = head && watch?.(chunk, head);
        if (progress === "whole") hangUp();
        else if (progress === "ended") lastWord ??= setTimeout(hangUp, LAST_WORD_MS);
      },
      onEnd: finish,
      onError(error) {
        fail(error);
        started?.abort(error);
      },
    };
    let receiver: BodyReceiver = listener;
    signal.addEventListener("abort", abort);

    dispatcher.dispatch(
      // Without `idempotent: false`, undici may send a GET again by itself.
      { origin: url.origin, path: url.pathname + url.search, method, headers, body, idempotent: false },
      {
        onRequestStart(controller) {
          started = controller;
          if (signal.aborted) abort();
        },
        onResponseStart(_, status, replyHeaders) {
          if (status < 200) return;
          head = { status, headers: replyHeaders };
          receiver = inflating(replyHeaders["content-encoding"], url.host, listener);
        },
        onResponseData: (_, chunk) => receiver.onData(chunk),
        onResponseEnd: () => receiver.onEnd(),
        onResponseError: (_, error) => fail(error),
      },
    );
  });
}

function explained(error: Error, host: string, stage: ConnectionError["stage"]): Error {
  if (error instanceof Fault) return error;
  return error instanceof errors.ResponseExceededMaxSizeError ? tooLarge(host) : connectionErrorOf(error, stage);
}
