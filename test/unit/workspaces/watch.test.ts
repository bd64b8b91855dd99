import { EventEmitter } from "node:events";
import { expect, test } from "vitest";
import { watch } from "../../../server/domain/workspaces/watch.ts";

function counter() {
  const emitter = new EventEmitter();
  const on = (topic, listener) => {
    emitter.on(topic, listener);
    return () => emitter.off(topic, listener);
  };
  const caller = { app: { events: { on } } };
  const it = {
    value: 0,
    reads: 0,
    change() {
      it.value++;
      emitter.emit("run-ended:1");
    },
    watch: () =>
      watch(caller, {
        topic: () => "run:1",
        urgentTopic: () => "run-ended:1",
        async load() {
          it.reads++;
          return it.value;
        },
      }),
  };
  return it;
}

const next = async (states) => (await states.next()).value;

test("the first watcher is told of a change made before it began to listen", async () => {
  const it = counter();
  const states = await it.watch();
  it.change();
  expect(await next(states)).toBe(1);
});

test("a later watcher is told of a change that the others heard before it joined", async () => {
  const it = counter();
  await next(await it.watch());
  const late = await it.watch();
  it.change();
  expect(await next(late)).toBe(1);
});

test("a later watcher costs one read, and all share the read after a change", async () => {
  const it = counter();
  const early = await it.watch();
  await next(early);
  it.reads = 0;

  const late = await it.watch();
  expect(await next(late)).toBe(0);
  expect(it.reads).toBe(1);

  it.change();
  expect([await next(early), await next(late)]).toEqual([1, 1]);
  expect(it.reads).toBe(2);
});
