import type { StaleReason } from "../generated/graphql.ts";

export const STALE_BECAUSE: Record<StaleReason, string> = {
  TARGET_CHANGED: "The target has changed since this ran.",
  CASE_CHANGED: "The case has changed since this ran.",
  EXPIRED: "This result is too old to count.",
};
