import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { startHttpServer } from "../../../test/support/http-server.ts";
import { withRig } from "../rig.ts";
import { type Scenario, until } from "../scenario.ts";
import { outcomesOf, settle, startTrial } from "../trial.ts";

const CONCURRENCY = 2;
const CASES = 20;

/** It tells a server of each call, which stands for its effect, and holds the connection until that is answered. */
const AGENT = `
  const ask = (agent) => async (input) =>
    (await fetch(process.env.EFFECTS_URL, { method: "POST", body: JSON.stringify({ agent, input }) })).text();
  export const [safe, unsafe] = [ask("safe"), ask("unsafe")];`;

/** kill -9 of a runner with calls in flight, for one agent that is safe to repeat and one that is not. */
export const killRunner: Scenario = () =>
  withRig({ database: "embedded" }, async (rig) => {
    let [isHolding, held] = [true, 0];
    const effects = await startHttpServer<{ agent: string; input: string }>(() => ({
      raw(response) {
        if (!isHolding) return void response.end("OK");
        held++;
        response.on("close", () => held--);
      },
    }));
    rig.atStop(effects.close);

    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "proofrun-chaos-"));
    rig.atStop(() => fs.promises.rm(folder, { recursive: true, force: true }));
    const steps = ["safe", "unsafe"].map((name) => {
      return {
        name,
        module: `agent.mjs#${name}`,
        guard: false,
        concurrency: CONCURRENCY,
        safeToRepeat: name === "safe",
      };
    });
    const file = path.join(folder, "suite.json");
    const cases = [{ input: "Hello", expectedOutput: "OK" }];
    fs.writeFileSync(file, JSON.stringify({ name: "In code", target: { steps }, metrics: ["Contains"], cases }));
    fs.writeFileSync(path.join(folder, "agent.mjs"), AGENT);
    const connect = () =>
      rig.spawnCommand(["connect", file, "--publish", "--revision", "1"], { EFFECTS_URL: effects.url });

    const idOf = async (name: string): Promise<string> =>
      (await rig.api.graphql("query ($name: String!) { publishedAgent(name: $name) { id } }", { name })).publishedAgent
        ?.id;
    const killed = connect();
    await until("the file is published", () => killed.trouble() ?? idOf("unsafe"));
    const safe = await startTrial(rig.api, await idOf("safe"), CASES);
    const unsafe = await startTrial(rig.api, await idOf("unsafe"), CASES);
    await until("every slot has a call in flight", () => held === 2 * CONCURRENCY);

    await killed.end("SIGKILL");
    const gone = await until("its agents' processes have ended", () => held === 0);
    isHolding = false;
    const noticed = await until("the run says that it has no runner", async () => {
      const { run } = await rig.api.graphql("query ($id: ID!) { run(id: $id) { waitingReason } }", { id: safe.id });
      return run.waitingReason === "NO_RUNNER";
    });
    connect();

    const callsOf = (agent: string) =>
      effects.requests.filter(({ body }) => body.agent === agent).map(({ body }) => body.input);
    assert.deepEqual(outcomesOf(await settle(rig, safe)), ["PASSED"]);
    assert.equal(callsOf("safe").length, CASES + CONCURRENCY, "Other calls than those in flight were repeated");
    const unknown = (await settle(rig, unsafe)).filter(({ status }) => status !== "PASSED");
    assert.deepEqual([unknown.length, outcomesOf(unknown)], [CONCURRENCY, ["OUTCOME_UNKNOWN"]]);
    assert.deepEqual(
      [callsOf("unsafe").length, new Set(callsOf("unsafe")).size],
      [CASES, CASES],
      "An unsafe call was repeated",
    );
    return [
      `its agents ended within ${gone.toFixed(1)} s; given up on after ${noticed.toFixed(1)} s`,
      `${2 * CASES} case runs ended once each; ${CONCURRENCY} safe calls repeated, ${unknown.length} OUTCOME_UNKNOWN`,
    ];
  });
