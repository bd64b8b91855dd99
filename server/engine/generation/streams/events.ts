import { isJsonObject, type Json } from "../../../platform/core/json.ts";
import { parseJson } from "../../../platform/outbound/parse-json.ts";
import type { StreamEvent } from "./protocols/types.ts";

/** How a reply is divided into events: as server-sent events, or one to a line. */
export type Framing = "sse" | "lines";

export interface EventSplitter {
  feed(text: string): void;
  /** Takes what is left as a last event, since servers often leave out the last line break. */
  close(): void;
}

const SSE_FIELD = /^(data|event|id|retry|): ?/;
/** A line of the AI SDK 4's data stream. */
export const CODED_LINE = /^([0-9a-k]):(?=["[{])/;

export function toEvent(name: string, data: string, json: Json | undefined = jsonIn(data)): StreamEvent {
  const fields = isJsonObject(json) ? json : {};
  return { name, data, json, fields, type: typeof fields.type === "string" ? fields.type : "" };
}

function jsonIn(data: string): Json | undefined {
  return /^\s*["[{]/.test(data) ? parseJson(data) : undefined;
}

/**
 * A parser that keeps to the standard drops two things that matter here: an event with no data, which is how LangServe
 * ends, and a bare line of JSON, which is how a server that fails in mid-stream often says so.
 */
export function splitEvents(framing: Framing, onEvent: (event: StreamEvent) => void): EventSplitter {
  let name = "";
  let data: string[] = [];
  let partLine = "";
  let endedInReturn = false;

  function dispatch(): void {
    if (name || data.length > 0) onEvent(toEvent(name, data.join("\n")));
    name = "";
    data = [];
  }

  function readLine(line: string): void {
    const field = framing === "sse" ? SSE_FIELD.exec(line) : null;
    if (line === "") dispatch();
    else if (field?.[1] === "event") name = line.slice(field[0].length);
    else if (field?.[1] === "data") data.push(line.slice(field[0].length));
    else if (!field) {
      const code = CODED_LINE.exec(line);
      if (code) onEvent(toEvent(code[1] ?? "", line.slice(code[0].length)));
      else if (framing === "lines" ? line.trim() : line.startsWith("{")) onEvent(toEvent("", `${line}\n`));
    }
  }

  return {
    feed(text) {
      if (text === "") return;
      const lines = (endedInReturn ? text.replace(/^\n/, "") : text).split(/\r\n?|\n/);
      endedInReturn = text.endsWith("\r");
      lines[0] = partLine + lines[0];
      partLine = lines.pop() ?? "";
      for (const line of lines) readLine(line);
    },
    close() {
      readLine(partLine);
      partLine = "";
      dispatch();
    },
  };
}
