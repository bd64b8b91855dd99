import { expect, test } from "vitest";
import type { Failure } from "../../../server/engine/providers/failure.ts";
import {
  DEFAULT_RETRIES,
  type Health,
  noteSuccess,
  retrier,
  unknownHealth,
} from "../../../server/engine/providers/retries.ts";

const failing: Failure = { code: "MODEL_UNAVAILABLE", status: 500, said: "" };
const refused: Failure = { ...failing, status: null, unreachable: true };
const limited: Failure = { code: "MODEL_RATE_LIMITED", status: 429, said: "" };

/** The seconds for which a call that starts at `start` keeps trying, on a clock of the test's own. */
function patience(failure: Failure, health: Health, start = 0, meanwhile = (_now: number) => {}) {
  const delayAfter = retrier(DEFAULT_RETRIES, health);
  let now = start * 1000;
  for (let delay = delayAfter(failure, now); delay !== null; delay = delayAfter(failure, now)) {
    now += delay;
    meanwhile(now);
  }
  return Math.round(now / 1000 - start);
}

test("a call outlasts a minute of errors, and five of rate limits", () => {
  expect(patience(failing, unknownHealth())).toBe(90);
  expect(patience(limited, unknownHealth())).toBe(300);
  expect(patience({ ...limited, retryAfterMs: 0 }, unknownHealth())).toBe(300);
});

test("a server that was never there is given up on quickly, and one that went away is waited for", () => {
  const health = unknownHealth();
  expect(patience(refused, health)).toBe(3);
  noteSuccess(health, 4000);
  expect(patience(refused, health, 5)).toBe(90);
});

test("a server that cannot be reached in the middle of a run is waited for longest, even by a new process", () => {
  const delayAfter = retrier(DEFAULT_RETRIES, unknownHealth(), true);
  let now = 0;
  for (let delay = delayAfter(refused, now); delay !== null; delay = delayAfter(refused, now)) now += delay;
  expect(Math.round(now / 1000)).toBe(600);
});

test("calls behind a spent outage fail at once, and a later call starts afresh", () => {
  const health = unknownHealth();
  patience(failing, health);
  expect([91, 95, 100].map((start) => patience(failing, health, start))).toEqual([0, 0, 0]);
  expect(patience(failing, health, 200)).toBe(90);
});

test("one success ends the outage", () => {
  const health = unknownHealth();
  patience(failing, health);
  noteSuccess(health, 90_500);
  expect(patience(failing, health, 91)).toBe(90);
});

test("a request that always fails ends, even while others succeed", () => {
  const health = unknownHealth();
  expect(patience(failing, health, 0, (now) => noteSuccess(health, now))).toBe(90);
});
