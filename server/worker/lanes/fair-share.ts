/** A lane as one worker sees it. */
export interface LaneLoad {
  width: number;
  inFlight: number;
  /** Whether more of its case runs may be queued. */
  mayHaveWork: boolean;
}

/** The part of a worker's slots that a lane may always use, even if that takes the worker over its number. */
const RESERVED_PART = 1 / 32;

/**
 * How many more case runs `lane` may start. A lane alone can fill the worker. Where lanes compete, slots that come
 * free go first to those below an equal share, so a long run on a slow model cannot keep them to itself. Slots
 * that a hanging model holds do not come free at all, hence the reserved part.
 */
export function roomFor(lane: LaneLoad, lanes: LaneLoad[], slots: number): number {
  const free = slots - lanes.reduce((sum, { inFlight }) => sum + inFlight, 0);
  const rivals = lanes.filter((other) => other !== lane && other.mayHaveWork);
  const share = Math.max(1, Math.floor(slots / (rivals.length + 1)));
  const owedTo = ({ width, inFlight }: LaneLoad) => Math.max(0, Math.min(width, share) - inFlight);
  const unclaimed = free - rivals.reduce((sum, rival) => sum + owedTo(rival), 0);
  const shared = Math.min(free, Math.max(owedTo(lane), unclaimed));
  const reserved = Math.floor(slots * RESERVED_PART) - lane.inFlight;
  return Math.max(0, Math.min(lane.width - lane.inFlight, Math.max(shared, reserved)));
}
