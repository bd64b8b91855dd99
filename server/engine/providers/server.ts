import type { EntraToken } from "./entra.ts";
import type { Quirk } from "./quirks.ts";
import { type Health, unknownHealth } from "./retries.ts";
import type { Credentials } from "./types.ts";

/** What all calls to one model, with one set of credentials, know about it. */
export interface ModelServer {
  credentials: Credentials;
  entraToken: EntraToken | null;
  /** Kept apart, because a server may refuse beside tools what it takes without them. */
  quirks: { withTools: Set<Quirk>; withoutTools: Set<Quirk> };
  health: Health;
  /** No call is made before this time, as `Date.now()` gives it. */
  pausedUntil: number;
}

export function unknownServer(credentials: Credentials): ModelServer {
  const quirks = { withTools: new Set<Quirk>(), withoutTools: new Set<Quirk>() };
  return { credentials, entraToken: null, quirks, health: unknownHealth(), pausedUntil: 0 };
}
