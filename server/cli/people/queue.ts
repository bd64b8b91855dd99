import { Command } from "commander";
import { graphql } from "../generated/index.ts";
import { print } from "../terminal/print.ts";
import { allPages, onServer } from "./options.ts";

const CREATE_QUEUE = graphql(`
  mutation CreateReviewQueue($input: CreateReviewQueueInput!) { createReviewQueue(input: $input) { id name size } }
`);
const QUEUES = graphql(`
  query ReviewQueues($after: String) {
    reviewQueues(after: $after) {
      nodes { id name size progress { authorId author reviewed } }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

interface Flags {
  run?: string;
  service?: string;
  monitor?: string;
  size?: number;
  instructions?: string;
  json?: boolean;
}

export function queueCommand(): Command {
  const queue = new Command("queue").description("Draw samples for people to label, and see how far they have got");
  queue
    .command("create")
    .description("Draw a random sample of a run's results or of traces")
    .argument("<name>", "what reviewers will see it as")
    .option("--run <id>", "draw from this run's results")
    .option("--service <name>", "draw from this service's traces")
    .option("--monitor <id>", "draw from the traces that this monitor has checked")
    .option("--size <items>", "how many to draw, 50 unless given", (text) => Number(text) || 0)
    .option("--instructions <text>", "what reviewers should look for")
    .option("--json", "print JSON")
    .action(create);
  queue
    .command("list")
    .description("List the queues, with each person's progress")
    .option("--json", "print JSON")
    .action(list);
  return queue;
}

async function create(name: string, { run, monitor, json, ...more }: Flags): Promise<void> {
  const input = { name, runId: run, monitorId: monitor, ...more };
  const { createReviewQueue: queue } = await onServer((client) => client.request(CREATE_QUEUE, { input }));
  print(json, queue, [
    `Drew ${queue.size} for "${queue.name}", which reviewers will find under Reviews. Its id is ${queue.id}.`,
  ]);
}

async function list({ json }: Flags): Promise<void> {
  const queues = await onServer((client) =>
    allPages(async (after) => (await client.request(QUEUES, { after })).reviewQueues),
  );
  const lines = queues.flatMap(({ id, name, size, progress }) => [
    `${id}  ${name}, ${size} to review`,
    ...progress.map(({ author, reviewed }) => `  ${author}: ${reviewed} of ${size}`),
  ]);
  print(json, queues, lines.length > 0 ? lines : ["This workspace has no review queues."]);
}
