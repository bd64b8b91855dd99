import { expect, onTestFinished, test } from "vitest";
import { apiAt } from "../support/api.ts";
import { createDatabase } from "../support/database.ts";
import { startHttpServer } from "../support/http-server.ts";
import { goodReply, isJudgeRequest } from "../support/judge-replies.ts";
import { startModelServer } from "../support/model-server.ts";
import { spawnProofrun } from "../support/process.ts";
import { TEST_SETTINGS } from "../support/server.ts";

const CONTENTS = `{
  projects { nodes { name } }
  suites { nodes { name testCases { totalCount } canaries { nodes { status } } } }
  targets { nodes { name liveVersion { number } versions { nodes { number } } testCases { totalCount } } }
}`;

async function runDemo(settings: Record<string, string>) {
  const demo = spawnProofrun([], settings, "examples/demo/main.ts");
  const [, url = "", token = ""] = await demo.prints(/Open (http:\/\/[^/]+)\/suites\/\S+#token=(\S+)/);
  const contents = await apiAt(url, token).graphql(CONTENTS);
  demo.child.kill("SIGINT");
  return { ...(await demo.ended), contents };
}

test("the demo shows a failure and a blocked version, judges with a model, and duplicates nothing", async () => {
  const database = await createDatabase();
  onTestFinished(async () => void (await database.drop()));
  const model = await startModelServer((request) => (isJudgeRequest(request) ? goodReply(request) : "Hello."));
  onTestFinished(model.close);
  const spare = await startHttpServer();
  await spare.close();
  const settings = {
    ...TEST_SETTINGS,
    DATABASE_URL: database.url,
    DEMO_AGENT_PORT: new URL(spare.url).port,
    OPENAI_BASE_URL: model.url,
    PROOFRUN_MODEL: "scripted",
  };

  const first = await runDemo(settings);
  expect(first.code).toBe(0);
  expect(first.stdout).not.toContain("EXPECTATION_UNSCORED");
  expect(first.stdout).toMatch(
    /Declines a refund after the return window[\s\S]*9 of 10 passed[\s\S]*remembers it": PASSED[\s\S]*REGRESSED[\s\S]*GEval/,
  );
  expect(first.contents.suites.nodes).toEqual([
    { name: "Support basics", testCases: { totalCount: 10 }, canaries: { nodes: [{ status: "REGRESSED" }] } },
  ]);
  expect((await runDemo(settings)).contents).toEqual(first.contents);
}, 180_000);
