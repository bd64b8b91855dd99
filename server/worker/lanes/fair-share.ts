/** A lane as one worker sees it. */
export interface LaneLoad {
  width: number;
  inFlight: number;
  /** Those in flight that only wait for a runner, and so take no slot. */
  away?: number;
  /** Whether more of its case runs may be queued. */
  mayHaveWork: boolean;
}

/** The part of a worker's slots that a lane may use even if that takes the worker over its number. */
const RESERVED_PART = 1 / 32;
/** At this many times its slots, a worker reserves only one for each lane, and at twice as many none. */
const CROWDED = 2;

/**
 * How many more case runs `lane` may start. A lane alone can fill the worker. Where lanes compete, slots that come
 * free go first to those below an equal share, so a long run on a slow model cannot keep them to itself. Slots
 * that a hanging model holds do not come free at all, hence the reserved part.
 */
export function roomFor(lane: LaneLoad, lanes: LaneLoad[], slots: number): number {
  const taken = lanes.reduce((sum, each) => sum + slotsOf(each), 0);
  const free = slots - taken;
  const rivals = lanes.filter((other) => other !== lane && other.mayHaveWork);
  const share = Math.max(1, Math.floor(slots / (rivals.length + 1)));
  const owedTo = (each: LaneLoad) => Math.max(0, Math.min(each.width - each.inFlight, share - slotsOf(each)));
  const unclaimed = free - rivals.reduce((sum, rival) => sum + owedTo(rival), 0);
  const shared = Math.min(free, Math.max(owedTo(lane), unclaimed));
  const reserved = reservedPart(slots, taken) - slotsOf(lane);
  return Math.max(0, Math.min(lane.width - lane.inFlight, Math.max(shared, reserved)));
}

function slotsOf({ inFlight, away = 0 }: LaneLoad): number {
  return inFlight - away;
}

function reservedPart(slots: number, taken: number): number {
  const part = Math.floor(slots * RESERVED_PART);
  if (taken < CROWDED * slots) return part;
  return taken < 2 * CROWDED * slots ? Math.min(part, 1) : 0;
}
