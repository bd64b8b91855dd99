// A metric that keeps 2 MiB on the heap and 2 MiB outside it for every score, and reports the size of its process.
const kept = new Map();

export default {
  name: "Leaking",
  version: "1",
  description: "Passes every answer, and never frees its memory.",
  defaultThreshold: 1,
  score() {
    kept.set(kept.size, [new Array(2 ** 18).fill(0.5), Buffer.alloc(2 ** 21, 1)]);
    return { score: 1, reason: "Kept.", details: process.memoryUsage.rss() / 2 ** 20 };
  },
};
