import type { MetricChoice } from "../../../engine/judging/types.ts";
import { fingerprint } from "../../../platform/core/json.ts";
import { laterFields } from "../../../platform/core/later-fields.ts";
import { columnDecoder, type TestCase } from "../../../platform/db/client.ts";
import type { CaseContent } from "./input.ts";

const CHOICE = laterFields<MetricChoice>({});
const CONTENT = laterFields<CaseContent>({});

export function upgradeChoices(stored: MetricChoice[]): MetricChoice[] {
  return stored.map(CHOICE.upgrade);
}

/** Metric choices as any fingerprint covers them. */
export function hashedChoices(choices: MetricChoice[]): object[] {
  return choices.map(CHOICE.withoutDefaults);
}

const decodeContent = columnDecoder<CaseContent>((stored) => ({
  ...CONTENT.upgrade(stored),
  metrics: upgradeChoices(stored.metrics),
}));

/** Of a test case or a case run. */
export function contentOf(row: Pick<TestCase, "content">): CaseContent {
  return decodeContent(row.content);
}

/** Evidence and baselines are matched by this, so a case that uses no later field keeps the one that it had in 1.0. */
export function contentFingerprint(content: CaseContent): string {
  return fingerprint({ ...CONTENT.withoutDefaults(content), metrics: hashedChoices(content.metrics) });
}
