import { isJsonObject, type Json, type JsonObject } from "../../../platform/core/json.ts";
import { NOT_IMPORTED } from "../../catalog/content/not-imported.ts";
import type { FileRecord } from "./formats/types.ts";
import type { Draft } from "./to-case.ts";

export interface Drafted {
  record: FileRecord;
  draft: Draft;
}

/** Makes one conversation of the cases that share a thread. Its first case gives it its name, history and variables. */
export function joinThreads(all: Drafted[]): Drafted[] {
  const threads = new Map<string | FileRecord, Drafted[]>();
  for (const each of all) {
    const thread = each.record.thread ?? each.record;
    const members = threads.get(thread) ?? [];
    threads.set(thread, members);
    members.push(each);
  }
  return [...threads.values()].flatMap(([first, ...later]) => {
    if (!first || later.length === 0) return first ?? [];
    return {
      record: first.record,
      draft: conversationOf(
        first.draft,
        later.map(({ draft }) => draft),
      ),
    };
  });
}

function conversationOf(first: Draft, later: Draft[]): Draft {
  const all = [first, ...later];
  const turns = all.map(({ input = "", expectedOutput, context, rubric, expectedToolCalls, metrics }) => ({
    input: input ?? "",
    expectedOutput,
    context,
    rubric,
    expectedToolCalls,
    metrics,
  }));
  const lost = all.flatMap(({ metadata }): Json[] => {
    const kept = metadata[NOT_IMPORTED];
    return isJsonObject(kept) ? [kept.assert ?? []].flat() : [];
  });
  const kept: JsonObject =
    lost.length > 0 ? { [NOT_IMPORTED]: { ...(first.metadata[NOT_IMPORTED] as JsonObject), assert: lost } } : {};
  const { name, key, history, variables, tags } = first;
  const enabled = all.every((draft) => draft.enabled !== false);
  return { name, key, history, variables, tags, turns, enabled, metadata: { ...first.metadata, ...kept } };
}
