import type { CodeDescription } from "../../../engine/generation/types.ts";
import { invalidInput, under } from "../../../platform/core/errors.ts";
import { check, parse } from "../../../platform/core/input.ts";
import { fingerprint } from "../../../platform/core/json.ts";
import { codeInput } from "../../catalog/targets/code-input.ts";
import { endpointInput } from "../../catalog/targets/input.ts";
import type { SuiteFile } from "./schema.ts";
import type { Part } from "./target-schema.ts";

/** Whether a runner serves this part, on the machine that the file is on. */
export function isCode(part: Part): boolean {
  return Boolean(part.module || part.command || part.local);
}

export function nameOfCode(part: Part, file: SuiteFile): string | undefined {
  return part.name ?? (part === file.target ? file.name : undefined);
}

/** The fields of a part that say how to call its URL. */
export function endpointOf(part: Part): object {
  const fields = Object.keys(endpointInput.shape).map((field) => [field, Reflect.get(part, field)]);
  return { ...Object.fromEntries(fields), headers: part.headers ?? {} };
}

/** All that a server keeps of such a part. The server and the runner each work it out from the file, and so agree. */
export function describeCode(part: Part, path: string, models: SuiteFile["models"]): CodeDescription {
  const checked = check(codeInput, fieldsOf(part, models));
  if (checked.issues) throw invalidInput(under(path, checked.issues));
  return checked.value;
}

function fieldsOf(part: Part, models: SuiteFile["models"]): object {
  const { module, command, allowTools, guard, concurrency, safeToRepeat } = part;
  if (part.local) {
    const { url, headers: _, concurrency, safeToRepeat, ...calling } = parse(endpointInput, endpointOf(part));
    // A query may hold a token, and the port is often whichever was free.
    const { protocol, hostname, pathname } = new URL(url);
    const source = `${protocol}//${hostname}${pathname}`;
    const given = Object.entries(calling).filter(([, value]) => value !== null);
    const settingsDigest = fingerprint(Object.fromEntries(given));
    return { kind: "URL", source, settingsDigest, concurrency, safeToRepeat };
  }
  const described = part.model && Object.hasOwn(models, part.model) ? models[part.model] : undefined;
  return {
    kind: module ? "MODULE" : "COMMAND",
    source: module ?? command?.map((word) => (/^[\w./=:@-]+$/.test(word) ? word : JSON.stringify(word))).join(" "),
    allowTools,
    guard,
    model: described?.model ?? part.model,
    settingsDigest: described && fingerprint([described.baseUrl, described.api, described.query, described.parameters]),
    concurrency,
    safeToRepeat,
  };
}
