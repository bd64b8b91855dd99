import pg from "pg";
import { v7 as uuid } from "uuid";
import { startEmbedded } from "../../server/platform/db/embedded.ts";
import { addAgent, runAll, withNewServer } from "./proofrun.ts";
import { atMost, median, timed, type Workload } from "./workload.ts";

const CASES = 10_000;

const READS = {
  "a page of cases with latest results": `query ($targetId: ID!) {
    target(id: $targetId) { testCases(first: 100) { nodes { name latestCaseRun { status staleReason scores { value } } } } }
  }`,
  "a run's summary":
    "query ($runId: ID!) { run(id: $runId) { counts { passed } summary { passRate { value low high } metrics { mean } } } }",
  history: `query ($targetId: ID!) {
    target(id: $targetId) {
      runs(first: 10) { nodes { status counts { passed } } }
      testCases(first: 1) { nodes { caseRuns(first: 10) { nodes { status output } } } }
    }
  }`,
  coverage: "{ coverage { summary { passing } targets { status } } }",
};

/** Reads with 100,000 case runs stored, then with 1,000,000. One run is real, and the others are copies of it. */
export const history: Workload = (standIn) =>
  withNewServer(async ({ api, dataDir }) => {
    const targetId = await addAgent(api, standIn.url(0), CASES);
    const runId = await runAll(api, targetId);
    const postgres = await startEmbedded(dataDir);
    const client = new pg.Client(postgres.url);
    await client.connect();

    async function measureAfter(copies: number): Promise<number[]> {
      for (let copy = 0; copy < copies; copy++) await copyRun(client, runId);
      await client.query("vacuum analyze");
      await client.query("checkpoint");
      const seconds = [];
      for (const query of Object.values(READS)) {
        const read = () => timed(() => api.graphql(query, { targetId, runId }));
        await median(30, read);
        seconds.push(await median(51, read));
      }
      return seconds;
    }

    try {
      const few = await measureAfter(9);
      const many = await measureAfter(90);
      return Object.keys(READS).map((name, index) =>
        atMost(2, `1,000,000 case runs against 100,000, ${name}`, Number(many[index]) / Number(few[index])),
      );
    } finally {
      await client.end();
      await postgres.stop();
    }
  });

async function copyRun(client: pg.Client, runId: string): Promise<void> {
  const id = uuid();
  await client.query(`
    create temporary table run on commit drop as select * from runs where id = '${runId}';
    create temporary table results on commit drop as select * from case_runs where run_id = '${runId}';
    update run set id = '${id}';
    update results set run_id = '${id}', id = ('${id.slice(0, -6)}' || right(id::text, 6))::uuid;
    insert into runs select * from run;
    insert into case_runs select * from results;`);
}
