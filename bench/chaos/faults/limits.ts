import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { hang, startModelServer } from "../../../test/support/model-server.ts";
import { withRig } from "../rig.ts";
import { type Scenario, until } from "../scenario.ts";
import { create, outcomesOf, settle, startTrial } from "../trial.ts";

const MAX_IN_FLIGHT = 4;
const BUDGET = 100;
/** A scripted reply counts 10 tokens in and 5 out, so each call costs 1. */
const PRICES = { inputPrice: 50_000, outputPrice: 100_000 };

/** kill -9 of a worker that holds all of a model's `maxInFlight`. Three others then spend the model's budget. */
export const killLimitHolder: Scenario = () =>
  withRig({ database: "external", serverFlags: ["--no-worker"] }, async (rig) => {
    const model = await startModelServer(() => hang);
    rig.atStop(model.close);
    const limits = { maxInFlight: MAX_IN_FLIGHT, monthlyBudget: BUDGET, ...PRICES };
    const modelId = await create(rig.api, "Model", {
      name: "Shared",
      baseUrl: model.url,
      model: "scripted",
      ...limits,
    });
    const trial = await startTrial(rig.api, await create(rig.api, "Agent", { name: "Limited", modelId }), 2 * BUDGET);
    const holder = rig.spawnWorker();
    await until("one worker holds the whole limit", () => model.requests.length === MAX_IN_FLIGHT);
    await Promise.all([1, 2, 3].map(() => rig.spawnWorker().listening()));
    // Longer than a lease, which a living worker must keep renewing.
    await sleep(10_000);
    assert.equal(model.requests.length, MAX_IN_FLIGHT, "A call started while the limit was taken");

    const calls = { inFlight: 0, most: 0, answered: 0 };
    model.script(async () => {
      calls.most = Math.max(calls.most, ++calls.inFlight);
      await sleep(100);
      calls.inFlight--;
      calls.answered++;
      return "OK";
    });
    await holder.end("SIGKILL");
    const freedS = await until("the other workers get the dead one's share", () => calls.most > 0);

    assert.deepEqual(outcomesOf(await settle(rig, trial)), ["BUDGET_EXCEEDED", "PASSED"]);
    assert.equal(calls.most, MAX_IN_FLIGHT);
    assert.ok(
      calls.answered >= BUDGET && calls.answered < BUDGET + MAX_IN_FLIGHT,
      `${calls.answered} calls were paid for`,
    );
    return [
      `its share was free after ${freedS.toFixed(1)} s; at most ${calls.most} calls in flight over three workers`,
      `a budget of ${BUDGET} calls was passed by ${calls.answered - BUDGET}`,
    ];
  });
