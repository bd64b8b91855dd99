import type { MetricChoice } from "../../../engine/judging/types.ts";
import { fingerprint, type JsonObject } from "../../../platform/core/json.ts";
import { laterFields } from "../../../platform/core/later-fields.ts";
import { columnDecoder, type TestCase } from "../../../platform/db/client.ts";
import type { CaseContent } from "./input.ts";

const CHOICE = laterFields<MetricChoice>({ label: null });
const LATER_CONTENT: Partial<CaseContent> = { turns: [], user: null, toolMocks: [] };
const CONTENT = laterFields<CaseContent>(LATER_CONTENT);

export const LATER_CASE_FIELDS: string[] = Object.keys(LATER_CONTENT);

export function upgradeChoices(stored: MetricChoice[]): MetricChoice[] {
  return stored.map(CHOICE.upgrade);
}

/** Metric choices as any fingerprint covers them. */
export function hashedChoices(choices: MetricChoice[]): object[] {
  return choices.map(CHOICE.withoutDefaults);
}

const decodeContent = columnDecoder<CaseContent>((stored) => withChoices(CONTENT.upgrade(stored), upgradeChoices));

/** Of a test case or a case run. */
export function contentOf(row: Pick<TestCase, "content">): CaseContent {
  return decodeContent(row.content);
}

const decodeMetadata = columnDecoder<JsonObject | null>();

/** Of a test case or a case run. */
export function metadataOf(row: Pick<TestCase, "metadata">): JsonObject {
  return decodeMetadata(row.metadata) ?? {};
}

/** Evidence and baselines are matched by this, so a case that uses no later field keeps the one that it had in 1.0. */
export function contentFingerprint(content: CaseContent): string {
  return fingerprint(CONTENT.withoutDefaults(withChoices(content, hashedChoices)));
}

function withChoices(content: CaseContent, change: (choices: MetricChoice[]) => object[]): CaseContent {
  const turns = content.turns.map((turn) => ({ ...turn, metrics: change(turn.metrics) }));
  return { ...content, metrics: change(content.metrics), turns } as CaseContent;
}
