import { expect, test } from "vitest";
import { isDown } from "../../../server/domain/traces/monitors/trend.ts";
import { inPercent } from "../../../server/engine/statistics/estimate.ts";
import { wilsonInterval } from "../../../server/engine/statistics/pass-rate.ts";

const period = ([passed, judged]: number[]) => ({
  failed: judged - passed,
  passRate: judged ? inPercent(wilsonInterval(passed / judged, judged)) : null,
});

test.each([
  { when: "a few traces are below the line by chance", alertBelow: 80, recent: [7, 10], down: false },
  { when: "its very first trace failed", alertBelow: 90, recent: [0, 1], down: false },
  { when: "its first two traces failed", alertBelow: 90, recent: [0, 2], down: true },
  { when: "the whole interval is below the line", alertBelow: 80, recent: [30, 50], down: true },
  { when: "it had fallen, and is not yet back on the line", alertBelow: 80, recent: [39, 50], had: true, down: true },
  { when: "it had fallen, and is back on the line", alertBelow: 80, recent: [40, 50], had: true, down: false },
  {
    when: "it had fallen, and the judge has given no verdict since",
    alertBelow: 80,
    recent: [0, 0],
    had: true,
    down: true,
  },
  { when: "it is well below the week before", recent: [35, 50], earlier: [950, 1000], down: true },
  { when: "it is within chance of the week before", recent: [45, 50], earlier: [950, 1000], down: false },
  { when: "it has neither a line nor a past", recent: [0, 50], down: false },
])("a monitor is down, or not, when $when", ({ alertBelow = null, recent, earlier = [0, 0], had, down }) => {
  expect(
    isDown({ alertBelow, fellAt: had ? new Date(0) : null }, { recent: period(recent), earlier: period(earlier) }),
  ).toBe(down);
});
