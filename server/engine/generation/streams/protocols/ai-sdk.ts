import type { Meaning, Protocol } from "./types.ts";

/** The Vercel AI SDK's UI message stream, from version 5. */
export const aiSdk: Protocol = {
  endsWith: 'a "finish" part',
  recognizes: ({ type }, headers) =>
    "x-vercel-ai-ui-message-stream" in headers || /^(?:start-step|(?:text|reasoning)-(?:start|delta))$/.test(type),
  read({ type, fields }, headers): Meaning {
    // A route that forwards `fullStream` has the same types, with the text under another name.
    const textPath = ["text", "textDelta"].find((field) => field in fields) ?? "delta";
    switch (type) {
      case "text-start":
        return { unfinished: true };
      case "text-end":
        return { unfinished: false };
      case "text-delta":
      case "reasoning-delta":
        return { textPath };
      case "finish":
        return {
          // Early releases give no reason. There, only the missing `text-end` shows that the model's stream broke off.
          ...(fields.finishReason !== undefined && { unfinished: false }),
          // The SDK can merge several streams, each with its own `finish`, and sends `[DONE]` after the last.
          end: "x-vercel-ai-ui-message-stream" in headers ? "provisional" : "final",
        };
      default:
        // The route's own data, which an `outputPath` may name. A part with an id updates the one before it.
        return type.startsWith("data-") && fields.id ? { role: "replacement", part: `${type} ${fields.id}` } : {};
    }
  },
};

/** Version 4's data stream, in which each line is a code, a colon and JSON. */
export const aiSdk4: Protocol = {
  endsWith: 'a finish message ("d:")',
  recognizes: ({ name }) => /^[0-9a-k]$/.test(name),
  read({ name, fields }): Meaning {
    switch (name) {
      case "0":
        return { textPath: "" };
      case "g":
        return { role: "reasoning", textPath: "" };
      case "3":
        return { failed: true };
      case "f":
        return { role: "aside", unfinished: true };
      case "e":
        // The SDK carries on after a step that hit the token limit, if `continueSteps` is set.
        return { role: "aside", finishReason: fields.isContinued ? undefined : fields.finishReason };
      case "d":
        return { role: "aside", unfinished: false, end: "provisional" };
      case "2":
      case "8":
        // The route's own data, which an `outputPath` may name.
        return { role: "repeat" };
      default:
        return { role: "aside" };
    }
  },
};
