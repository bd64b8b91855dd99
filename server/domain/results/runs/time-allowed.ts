import { mostTurnsOf } from "../../../engine/conversation/scenario.ts";
import type { CaseContent } from "../../catalog/content/input.ts";

/** The most that the setting allows for one turn. A timer cannot count to four times that. */
const WEEK_S = 604_800;

/** How long a case run may take. A conversation gets the time of one answer for each turn that it may have. */
export function secondsFor(content: CaseContent, { runTimeoutS }: { runTimeoutS: number }): number {
  return Math.min(runTimeoutS * mostTurnsOf(content), WEEK_S);
}
