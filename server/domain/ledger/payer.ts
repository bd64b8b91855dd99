/** Why a model was called. */
export const PURPOSES = {
  TARGET: "Answering a case, as an agent or a team that Proofrun runs.",
  OWN_AGENT: "Answering a case, as an agent in code or behind a URL did with its own key.",
  JUDGE: "Scoring an answer.",
  SIMULATED_USER: "Playing the user of a conversation.",
  PAIRWISE: "Choosing between two runs' answers.",
  MONITOR: "Scoring a trace for a monitor.",
  GENERATION: "Writing test cases.",
  CONNECTION_TEST: "Testing the model.",
} as const;

export type Purpose = keyof typeof PURPOSES;

/** Something whose cost is counted apart and may be capped, such as a run or a monitor. */
export interface Account {
  /** A UUID. */
  id: string;
  /** How a sentence about it begins, such as `The run`. */
  name: string;
  maxCost: number | null;
  /** Days are those of UTC. */
  per: "DAY" | "ALL_TIME";
}

/** Who a model call is booked to. */
export interface Payer {
  workspaceId: string;
  purpose: Purpose;
  account?: Account | null;
}

/** The day in UTC, as the ledger writes it. */
export function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

/** The first day of the month in UTC. */
export function monthOf(time: Date): string {
  return `${time.toISOString().slice(0, 7)}-01`;
}
