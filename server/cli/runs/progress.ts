import type { ProgressFragment } from "../generated/graphql.ts";
import { type Paint, paintFor, printable } from "../terminal/print.ts";

export interface Progress {
  show(run: ProgressFragment): void;
  showOutage(): void;
  close(): void;
}

export type Screen = NodeJS.WritableStream & { isTTY?: boolean; columns?: number };
type Counts = ProgressFragment["counts"];

const WAITING = {
  NO_WORKER: "waiting for a worker",
  NO_RUNNER: "waiting for a runner",
  RATE_LIMITED: "rate limited by a model",
  MODEL_UNAVAILABLE: "waiting for a model that is failing",
  WORKERS_BUSY: "waiting for its turn at a worker",
  DATABASE_UNWRITABLE: "waiting for a database that is full or read-only",
};
const OUTAGE = "waiting for the server to come back";
const BAR_WIDTH = 30;
const LINE_EVERY_MS = 10_000;
const CLEAR_LINE = "\r\x1b[2K";

/** A bar that redraws itself on a terminal. Anywhere else, a line for each tenth of the run or each ten seconds. */
export function createProgress(screen: Screen, environment = process.env): Progress {
  const isLive = screen.isTTY && !environment.CI && environment.TERM !== "dumb";
  const draw = isLive ? barOn(screen) : linesOn(screen);
  let latest: Counts | undefined;
  return {
    show({ counts, waitingReason, awaitedAgents = [] }) {
      latest = counts;
      const awaited = awaitedAgents.map(({ name, revision }) => ` of "${name}"${revision ? ` at ${revision}` : ""}`);
      draw(
        counts,
        waitingReason && WAITING[waitingReason] + printable(waitingReason === "NO_RUNNER" ? awaited.join(" and") : ""),
      );
    },
    showOutage: () => draw(latest, OUTAGE),
    close: () => void (isLive && screen.write(CLEAR_LINE)),
  };
}

type Draw = (counts: Counts | undefined, note: string | null) => void;

function barOn(screen: Screen): Draw {
  const paint = paintFor(screen);
  return (counts, note) => {
    // A line that wrapped could not be drawn over.
    const room = (screen.columns || 80) - 1;
    const text = describe(counts, note).slice(0, room);
    const width = Math.min(BAR_WIDTH, room - text.length - 2);
    screen.write(CLEAR_LINE + (counts && width > 0 ? `${bar(counts, width, paint)}  ${text}` : text));
  };
}

function bar({ total, passed, failed, errored }: Counts, width: number, paint: Paint): string {
  const [green = 0, red = 0, yellow = 0] = [passed, passed + failed, passed + failed + errored].map((count) =>
    Math.floor((count / total) * width),
  );
  return [
    paint("green", "█".repeat(green)),
    paint("red", "█".repeat(red - green)),
    paint("yellow", "█".repeat(yellow - red)),
    paint("dim", "░".repeat(width - yellow)),
  ].join("");
}

function linesOn(screen: Screen): Draw {
  let last = { state: "", line: "", at: 0 };
  return (counts, note) => {
    const state = `${counts && Math.floor(10 - (counts.pending * 10) / counts.total)} ${note}`;
    const line = describe(counts, note);
    if (line === last.line || (state === last.state && performance.now() - last.at < LINE_EVERY_MS)) return;
    last = { state, line, at: performance.now() };
    screen.write(`${line}\n`);
  };
}

function describe(counts: Counts | undefined, note: string | null): string {
  if (!counts) return note ?? "";
  const { total, pending, passed, failed, errored } = counts;
  const tally = Object.entries({ passed, failed, errored }).flatMap(([word, count]) =>
    count ? `${count} ${word}` : [],
  );
  return [`${total - pending}/${total}`, tally.join(", "), note && `(${note})`].filter(Boolean).join("  ");
}
