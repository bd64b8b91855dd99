import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { strToU8, zipSync } from "fflate";
import type { Api } from "../../../test/support/api.ts";
import { inTemporaryFolder } from "../process.ts";
import { follow, runAll } from "../proofrun.ts";
import { atMost, EXPECTED, plain, timed, type Workload } from "../workload.ts";
import { addPlainAgent, answerOrJudge, completion, withStandIn } from "./agents.ts";
import { peaksOf } from "./memory.ts";
import { prose } from "./prose.ts";

const REPLIES = 64;

/** Single inputs that are as large as the limits allow, or larger. */
export const outsized: Workload = () =>
  inTemporaryFolder(async (dataDir) => {
    const workbook = wideWorkbook();
    let [runId, calls, refusalS, stallS] = ["", 0, 0, 0];
    const peaks = await peaksOf(dataDir, {
      async "64 replies of 8 MiB"({ api }) {
        const reply = Buffer.from(
          JSON.stringify(completion({ content: `${EXPECTED}. ${prose("long", 9e6).slice(0, 2 ** 23 - 1000)}` })),
        );
        const answer = () => {
          calls++;
          return reply;
        };
        runId = await withStandIn(answer, async (url) =>
          runAll(api, await addPlainAgent(api, url, REPLIES, "Contains")),
        );
      },
      async "scoring those again"({ api }) {
        const { rescoreRun } = await api.graphql("mutation ($runId: ID!) { rescoreRun(id: $runId) { id } }", { runId });
        await follow(api, rescoreRun.id);
      },
      async "a workbook of 90,000 by 90 cells"({ api }) {
        const targetId = await addPlainAgent(api, "http://127.0.0.1:9", 0, "Contains");
        const input = { targetId, fileName: "wide.xlsx", base64: workbook.toString("base64") };
        const query = "mutation ($input: ImportTestCasesInput!) { importTestCases(input: $input) { created } }";
        refusalS = await timed(() => assert.rejects(api.graphql(query, { input }), /TOO_LARGE/));
      },
      async "an answer of a million newlines"({ api }) {
        const answer = completion({ content: `It is${"\n".repeat(1_000_000)}${EXPECTED}.` });
        stallS = await withStandIn(
          (body: Parameters<typeof answerOrJudge>[0]) => (body.response_format ? answerOrJudge(body) : answer),
          async (url) => longestStall(api, runAll(api, await addPlainAgent(api, url, 1, "AnswerRelevancy"))),
        );
      },
    });
    return [
      ...peaks,
      atMost(REPLIES, "Model calls for 64 replies of 8 MiB", calls, "calls"),
      plain("Refusing the workbook", refusalS, "s"),
      atMost(0.5, "The slowest /healthz while a million newlines are judged", stallS, "s"),
    ];
  });

async function longestStall({ url }: Api, work: Promise<unknown>): Promise<number> {
  const ended = work.then(() => true);
  let longest = 0;
  do longest = Math.max(longest, await timed(() => fetch(`${url}/healthz`).then((response) => response.text())));
  while (!(await Promise.race([ended, sleep(10, false)])));
  return longest;
}

/** Its cells have no addresses, so that it compresses to about half a MiB. */
function wideWorkbook(): Buffer {
  const header = ["input", "expectedOutput", ...Array.from({ length: 88 }, (_, index) => `note${index}`)];
  const rows = `<row>${header.map((name) => `<c t="str"><v>${name}</v></c>`).join("")}</row>${`<row>${"<c><v>1</v></c>".repeat(90)}</row>`.repeat(90_000)}`;
  return Buffer.from(
    zipSync({
      "xl/workbook.xml": strToU8('<workbook><sheets><sheet name="Cases"/></sheets></workbook>'),
      "xl/worksheets/sheet1.xml": strToU8(`<worksheet><sheetData>${rows}</sheetData></worksheet>`),
    }),
  );
}
