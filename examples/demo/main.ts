// `npm run demo`: a server, the example support agent, and something to look at. Running it again duplicates nothing.
import { createClient } from "../../server/cli/client/client.ts";
import { signalled } from "../../server/cli/terminal/signals.ts";
import { ENVIRONMENT_MODEL_ID } from "../../server/domain/models/environment.ts";
import { messageOf, SetupError } from "../../server/platform/core/errors.ts";
import { createLog } from "../../server/platform/core/log.ts";
import { startInOrder } from "../../server/platform/core/running.ts";
import { readSettings } from "../../server/platform/core/settings.ts";
import { start } from "../../server/start.ts";
import { startSupportAgent } from "../support-agent/agent.ts";
import { proposeWorseVersion, testAgentOnModel, testConversation, testSupportAgent } from "./tour.ts";

const stopping = signalled();

try {
  const settings = readSettings({ PROOFRUN_LOG_LEVEL: "warn", ...process.env });
  console.log("Starting Proofrun and its database.");
  const demo = await startInOrder(async (atStop) => {
    const server = await start(settings, createLog(settings.logLevel), { api: true, worker: true, asServer: true });
    atStop(server.stop);
    // The agent's URL is part of its stored version, so it needs the same port every time.
    const port = Number(process.env.DEMO_AGENT_PORT || 4100);
    const agent = await startSupportAgent({ port }).catch((error) => {
      throw new SetupError(
        `The example agent cannot listen (${messageOf(error)}). Set DEMO_AGENT_PORT to a free port.`,
      );
    });
    atStop(agent.close);

    const client = createClient(server.url, server.adminToken);
    const suite = await testSupportAgent(client, agent.url);
    await testConversation(client, suite);
    await proposeWorseVersion(client, suite, `${agent.url}/v2`);
    if (settings.defaultModel) await testAgentOnModel(client, ENVIRONMENT_MODEL_ID);
    else console.log("\nSet PROOFRUN_MODEL, with OPENAI_API_KEY or OPENAI_BASE_URL, to test an agent on a model too.");

    console.log(`\nOpen ${server.url}/suites/${suite.id}#token=${server.adminToken}\nCtrl-C stops the demo.`);
    return {};
  });
  await stopping;
  await demo.stop();
} catch (error) {
  console.error(error instanceof SetupError ? `demo: ${error.message}` : error);
  process.exitCode = 2;
}
