import { valueAt } from "../../../../platform/core/json-path.ts";
import type { Meaning, Protocol } from "./types.ts";

/** n8n's webhooks, which send lines of JSON as `application/json`. Each node that streams has its own begin and end. */
export const n8n: Protocol = {
  endsWith: 'a line of type "end"',
  recognizes: ({ type, fields, json }) =>
    (type === "item" && "content" in fields) ||
    (/^(?:begin|end|error)$/.test(type) && valueAt(json, "metadata.nodeId") !== undefined),
  read({ type }): Meaning {
    switch (type) {
      case "begin":
        return { role: "aside", unfinished: true };
      case "item":
        return { textPath: "content" };
      case "end":
        return { unfinished: false, end: "provisional" };
      default:
        return {};
    }
  },
};
