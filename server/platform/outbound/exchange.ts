import type { IncomingHttpHeaders } from "node:http";
import { type Dispatcher, errors } from "undici";
import { Fault } from "../core/fault.ts";
import { LIMITS } from "../core/limits.ts";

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

/** A request that got no whole reply. The message is a clause, such as "the connection was refused". */
export class ConnectionError extends Error {
  override name = "ConnectionError";

  constructor(
    message: string,
    /** How far it got. Only at `unsent` is it certain that the server saw nothing. */
    readonly stage: "unsent" | "sent" | "replying",
  ) {
    super(message);
  }
}

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "the connection was refused",
  ECONNRESET: "the connection was reset",
  ENOTFOUND: "the host name was not found",
  EAI_AGAIN: "the host name could not be looked up",
  UND_ERR_CONNECT_TIMEOUT: "no connection was made within 10 seconds",
  UND_ERR_SOCKET: "the connection was closed",
};

const utf8 = new TextDecoder();

/** One request and its reply, on undici's lowest interface: streams would cost more than the rest of the call. */
export function exchange(dispatcher: Dispatcher, request: OutboundRequest): Promise<OutboundReply> {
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
      if (head) resolve({ status: head.status, headers: head.headers, text: utf8.decode(Buffer.concat(chunks)) });
    };
    const hangUp = () => {
      finish();
      // Deferred, so that a reply that does end here keeps its connection.
      setImmediate(() => started?.abort(new errors.RequestAbortedError()));
    };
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
          if (status >= 200) head = { status, headers: replyHeaders };
        },
        onResponseData(_, chunk) {
          chunks.push(chunk);
          const progress = head && watch?.(chunk, head);
          if (progress === "whole") hangUp();
          else if (progress === "ended") lastWord ??= setTimeout(hangUp, LAST_WORD_MS);
        },
        onResponseEnd: finish,
        onResponseError(_, error) {
          if (lastWord) return finish();
          signal.removeEventListener("abort", abort);
          reject(explained(error, url.host, head ? "replying" : started ? "sent" : "unsent"));
        },
      },
    );
  });
}

function explained(error: NodeJS.ErrnoException, host: string, stage: ConnectionError["stage"]): Error {
  if (error instanceof Fault) return error;
  if (error instanceof errors.ResponseExceededMaxSizeError) {
    return new Fault("BAD_REPLY", `The reply from ${host} is larger than the limit of ${LIMITS.replyBytes >> 20} MiB.`);
  }
  return new ConnectionError(CAUSES[error.code ?? ""] ?? (error.message.trim() || String(error.code)), stage);
}
