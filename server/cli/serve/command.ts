import { Command } from "commander";

export function serveCommand(): Command {
  return new Command("serve")
    .description("Run the APIs, the console and a worker. Without DATABASE_URL, Postgres too")
    .option("--no-worker", "leave runs to separate `proofrun worker` processes")
    .action(async (flags) => (await import("./process.ts")).serve(flags));
}

export function workerCommand(): Command {
  return new Command("worker")
    .description("Run a worker alone, with the server's DATABASE_URL, PROOFRUN_SECRET_KEY and PROOFRUN_PLUGINS")
    .option("--port <port>", "where to serve /healthz, /readyz and /metrics; 0 takes any free port", "0")
    .action(async (flags) => (await import("./process.ts")).work(flags));
}
