import { onTestFinished } from "vitest";
import { createGenerator } from "../../../server/engine/generation/generate.ts";
import type {
  Endpoint,
  Generated,
  GenerationContext,
  HttpAgent,
  Member,
  ModelAgent,
  Prompt,
  ResolvedTarget,
  Step,
  Team,
  TeamMode,
  Workflow,
} from "../../../server/engine/generation/types.ts";
import { type HttpScript, startHttpServer } from "../../support/http-server.ts";
import type { ModelScript } from "../../support/model-server.ts";
import { limitOf, setUp as setUpChat } from "../providers/setup.ts";

export { gate, limitOf } from "../providers/setup.ts";

/** A generator, a scripted model and a scripted URL, all stopped when the test ends. */
export async function setUp(scripts: { model?: ModelScript; http?: HttpScript } = {}) {
  const { outbound, chat, model, bodies } = await setUpChat(scripts.model);
  const http = await startHttpServer(scripts.http);
  onTestFinished(http.close);
  const generate = createGenerator({ outbound, retryDelaysMs: [1, 1] });
  const run = (target: ResolvedTarget, prompt: Partial<Prompt> = {}, context: Partial<GenerationContext> = {}) =>
    generate(
      target,
      { input: "Hi", history: [], variables: {}, toolResults: {}, ...prompt },
      {
        caseRunId: "case-run-1",
        limit: limitOf(),
        chat,
        credentialsOf: () => ({ apiKey: null, headers: {} }),
        expectsStatus: false,
        unscoredStatus: null,
        beforeUnrepeatableCall: async () => {},
        scoreStep: async () => [],
        ...context,
      },
    );
  return { run, model, bodies, http };
}

/** Its instructions are its name, so a script can tell who is asking. */
export function agent(name: string, fields: Partial<ModelAgent> = {}): ModelAgent {
  return {
    type: "modelAgent",
    name,
    revision: null,
    instructions: name,
    model: null,
    tools: [],
    maxSteps: 5,
    ...fields,
  };
}

export function endpoint(url: string, fields: Partial<Endpoint> = {}): Endpoint {
  const paths = { outputPath: null, toolCallsPath: null, retrievedContextPath: null, usagePath: null };
  return { id: url, url, method: "POST", bodyTemplate: null, ...paths, concurrency: 8, safeToRepeat: false, ...fields };
}

export function httpAgent(url: string, fields: Partial<Endpoint> = {}): HttpAgent {
  return { type: "httpAgent", name: "Remote", revision: null, endpoint: endpoint(url, fields) };
}

export function team(name: string, mode: TeamMode, byRole: Record<string, Member>, fields: Partial<Team> = {}): Team {
  const members = Object.entries(byRole).map(([role, target]) => ({ role, target }));
  return { type: "team", name, revision: null, mode, instructions: name, model: null, members, maxSteps: 5, ...fields };
}

export function workflow(...steps: Step[]): Workflow {
  return { type: "workflow", name: "Flow", revision: null, steps };
}

export function lines({ answer }: Generated) {
  return answer.transcript.map(({ kind, speaker, subject, content }) =>
    [speaker, kind, subject, content].filter(Boolean).join(" "),
  );
}
