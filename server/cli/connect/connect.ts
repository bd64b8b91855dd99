import { dirname } from "node:path";
import { SetupError } from "../../platform/core/errors.ts";
import { ApiError, type Client } from "../client/client.ts";
import { withServer } from "../client/connect.ts";
import { type LoadedSuite, loadSuite } from "../eval/load.ts";
import { graphql } from "../generated/index.ts";
import { oneLine } from "../reports/words.ts";
import { environmentWith } from "../runner/environment.ts";
import { type OpenedAgent, withAgents } from "../runner/open.ts";
import { gitRevision } from "../runner/revision.ts";
import { attachRunner } from "../runner/serve.ts";
import { redacted } from "../runs/results.ts";
import { signalled } from "../terminal/signals.ts";
import type { ConnectFlags } from "./command.ts";

const PUBLISH = graphql(`
  mutation PublishForRunner($input: PublishSuiteFileInput!) { publishSuiteFile(input: $input) { changed } }
`);
const PUBLISHED_AGENT = graphql(`
  query PublishedAgent($name: String!, $project: String) {
    publishedAgent(name: $name, project: $project) {
      id
      liveVersion { revision definition { __typename ... on CodeAgentDefinition { code { signature } } } }
    }
  }
`);

/** Well within the time after which a runner that has stopped asking for work is given up on. */
const GRACE_MS = 5000;

export async function connect(path: string, flags: ConnectFlags): Promise<void> {
  const suite = await loadSuite(path, environmentWith(flags.envFile));
  if (suite.isExperiment) throw new SetupError(`${path} is an experiment. Run it with proofrun eval.`);
  if (suite.agents.length === 0) {
    throw new SetupError(
      `${path} has nothing to run here. Give its target a module, a command, or a url with local: true.`,
    );
  }
  const revision = flags.revision ?? (await gitRevision(dirname(path)));
  const interruption = new AbortController();
  const stopped = signalled().then(() => interruption.abort());

  async function serve(client: Client, opened: OpenedAgent[]): Promise<void> {
    if (flags.publish) await publish(client, suite, revision);
    const agents = [];
    for (const agent of opened) agents.push({ ...agent, targetId: await targetOf(client, suite, agent, revision) });
    let isAway = false;
    const runner = await attachRunner(client, {
      agents,
      revision,
      runId: null,
      patienceMs: Number.POSITIVE_INFINITY,
      beforeCalls: flags.revision ? undefined : () => requireSameCode(dirname(path), revision),
      onContact(isThere) {
        if (isAway === isThere) tell(isThere ? "The server is back." : "Waiting for the server to come back.");
        isAway = !isThere;
      },
    });
    const names = agents.map(({ spec }) => `"${spec.name}"`).join(", ");
    tell(`Connected. Serving ${names} at ${shown(revision)}, until Ctrl-C.`);
    await Promise.race([stopped, runner.ended]).finally(() => runner.stop(GRACE_MS));
  }

  await withAgents(suite.agents, interruption.signal, (opened) =>
    withServer({ worker: false }, (client) => serve(client, opened)),
  ).catch((error) => {
    throw error instanceof SetupError ? new SetupError(redacted(error.message, suite.secrets)) : error;
  });
}

async function publish(client: Client, suite: LoadedSuite, revision: string | null): Promise<void> {
  const { publishSuiteFile } = await client
    .request(PUBLISH, { input: { file: suite.file, revision } })
    .catch((error) => {
      throw error instanceof ApiError && error.issues.length > 0 ? suite.explain(error.issues) : error;
    });
  tell(publishSuiteFile.changed ? `Published ${suite.name}.` : `${suite.name} is already published as it is here.`);
}

async function targetOf(
  client: Client,
  { project }: LoadedSuite,
  agent: OpenedAgent,
  revision: string | null,
): Promise<string> {
  const { name } = agent.spec;
  const { publishedAgent } = await client.request(PUBLISHED_AGENT, { name, project });
  if (!publishedAgent) throw new SetupError(`"${name}" has not been published. Add --publish.`);
  const { definition, revision: live } = publishedAgent.liveVersion;
  // No error, since a runner is also needed for a version that is not live, such as a canary's candidate.
  if (live !== revision) {
    tell(`Note: the live version of "${name}" is at ${shown(live)}, so its runs will not come here.`);
  } else if (definition.__typename !== "CodeAgentDefinition" || definition.code.signature !== agent.signature) {
    tell(`Note: the live version of "${name}" is not as this file describes it, so its runs will not come here.`);
  }
  return publishedAgent.id;
}

/** A process that starts later loads what is on disk then, and its answers would be stored under the old revision. */
async function requireSameCode(folder: string, revision: string | null): Promise<void> {
  const now = revision && (await gitRevision(folder));
  if (now !== revision)
    throw new SetupError(`The code is now at ${shown(now)}, and not at ${revision}. Connect again.`);
}

function shown(revision: string | null): string {
  return revision ? `revision ${revision}` : "no revision";
}

function tell(line: string): void {
  console.error(oneLine(line, 1000));
}
