import type { App } from "../../domain/app.ts";
import { repeat } from "../../platform/core/repeat.ts";
import type { Running } from "../../platform/core/running.ts";
import { type ClaimRef, claimKey } from "./claim.ts";
import { claimsOf, takeBack } from "./take-back.ts";

const INTERVAL_MS = 2000;

/**
 * Gives back the claims that are in a living worker's name but not in its hands, which nobody else would take: the
 * connection broke before the reply to a claim arrived, or the case run was dropped after an unexpected error.
 */
export function returnStrayClaims(app: App, workerId: string, inHand: () => ClaimRef[]): Running {
  let suspects = new Set<string>();

  async function sweep(): Promise<void> {
    const recorded = await claimsOf(app, workerId);
    const held = new Set(inHand().map(claimKey));
    const unheld = recorded.filter((claim) => !held.has(claimKey(claim)));
    // One sighting is not enough: the reply to the claim may be on its way, or the result just stored.
    const strays = unheld.filter((claim) => suspects.has(claimKey(claim)));
    suspects = new Set(unheld.map(claimKey));
    await takeBack(app, strays);
  }

  return repeat(INTERVAL_MS, sweep, (err) => app.log.debug({ err }, "Could not look for stray claims"));
}
