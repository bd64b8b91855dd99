import { expect, test } from "vitest";
import { roomFor } from "../../../server/worker/lanes/fair-share.ts";

const lane = (width: number, inFlight: number) => ({ width, inFlight, mayHaveWork: true });

test("a lane alone can fill the worker, up to its own width", () => {
  const [wide, narrow] = [lane(1000, 0), lane(4, 1)];
  expect(roomFor(wide, [wide], 256)).toBe(256);
  expect(roomFor(narrow, [narrow], 256)).toBe(3);
});

test("slots that come free go to the lane that has less than its share", () => {
  const [greedy, late] = [lane(1000, 200), lane(1000, 16)];
  expect([greedy, late].map((each) => roomFor(each, [greedy, late], 256))).toEqual([0, 40]);
});

test("a lane gets its reserved part even while a hanging model holds every slot", () => {
  const hanging = lane(1000, 256);
  const roomWith = (other: typeof hanging) => roomFor(other, [hanging, other], 256);
  expect([lane(64, 0), lane(64, 8), lane(2, 0)].map(roomWith)).toEqual([8, 0, 2]);
});
