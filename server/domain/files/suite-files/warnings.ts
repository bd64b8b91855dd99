import { z } from "zod";
import type { MetricChoice } from "../../../engine/judging/types.ts";
import { demandsNoOtherCalls } from "../../catalog/content/expectations.ts";
import { HOW_TO_DEMAND_NO_CALLS } from "../../catalog/content/warnings.ts";
import { type RunWarning, withCases } from "../../results/runs/warnings.ts";
import { nameFrom, openingOf } from "../case-files/keys.ts";
import type { SuiteFile } from "./schema.ts";

const writtenCases = z.object({ cases: z.array(z.unknown()) });
const expectsEmptyList = z.object({ expectedToolCalls: z.tuple([]) });
const hasTurns = z.object({ turns: z.array(z.unknown()) });

/** What only the file as it was `written` can show: once it is parsed, an empty list is the same as none. */
export function fileWarnings(written: unknown, file: SuiteFile): RunWarning[] {
  const asWritten = writtenCases.safeParse(written).data?.cases ?? [];
  const isCovered = (metrics: MetricChoice[]) => [...file.metrics, ...metrics].some(demandsNoOtherCalls);
  const keys = file.cases.flatMap((spec, index) => {
    if ("file" in spec || !spec.enabled) return [];
    const parts = [asWritten[index], ...(hasTurns.safeParse(asWritten[index]).data?.turns ?? [])];
    const checksNothing = [spec, ...spec.turns].some(
      ({ metrics }, part) => expectsEmptyList.safeParse(parts[part]).success && !isCovered(metrics),
    );
    return checksNothing ? (spec.key ?? spec.name ?? nameFrom(openingOf(spec))) : [];
  });
  const message = `expectedToolCalls: [] allows any call. ${HOW_TO_DEMAND_NO_CALLS}`;
  return keys.length > 0 ? [withCases({ code: "EMPTY_EXPECTED_CALLS", message }, keys)] : [];
}
