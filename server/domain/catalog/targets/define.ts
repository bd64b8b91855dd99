import { isDeepStrictEqual } from "node:util";
import type { z } from "zod";
import { invalidField, invalidInput, under } from "../../../platform/core/errors.ts";
import { parse, patched } from "../../../platform/core/input.ts";
import { isJsonObject } from "../../../platform/core/json.ts";
import { isSameUrl } from "../../../platform/core/same-url.ts";
import { uniqueNames } from "../../../platform/core/slug.ts";
import type { TargetKind } from "../../../platform/db/client.ts";
import type { App } from "../../app.ts";
import { openCredentials, sealCredentials } from "../../models/pin.ts";
import { metricIssues } from "../content/rules.ts";
import type { Definition, EndpointDefinition, StepDefinition } from "./definition.ts";
import { agentInput, type endpointInput, type stepInput, teamInput, workflowInput } from "./input.ts";

/** What turning input into a definition needs to know. */
export interface Defining {
  app: Pick<App, "vault" | "metrics">;
  /** The definition being edited, whose fields stand wherever the input is silent. */
  base: Definition | null;
  /** Checks the id in `field`, and gives the name of the target that it refers to. */
  member(field: string, id: string): Promise<string>;
  /** Checks the id in `field`. */
  model(field: string, id: string): Promise<unknown>;
}

type Fields = Record<string, unknown>;
type StepInput = z.output<typeof stepInput>;

/** Validates the fields that make up a target's behaviour, and seals their secrets. */
export function define(kind: TargetKind, fields: Fields, defining: Defining): Promise<Definition> {
  return { AGENT: defineAgent, TEAM: defineTeam, WORKFLOW: defineWorkflow }[kind](fields, defining);
}

async function defineAgent(fields: Fields, defining: Defining): Promise<Definition> {
  const { http, code, ...agent } = parse(agentInput, mergeAgent(defining.base, fields));
  if (code) return { type: "codeAgent", code };
  const before = defining.base?.type === "httpAgent" ? defining.base.endpoint : undefined;
  if (http) return { type: "httpAgent", endpoint: defineEndpoint(http, before, defining) };
  if (agent.modelId) await defining.model("modelId", agent.modelId);
  return { type: "modelAgent", ...agent };
}

/** Giving `http` or `code`, or setting it to null, changes the kind of agent, and nothing of the old kind is kept. */
function mergeAgent(base: Definition | null, fields: Fields): Fields {
  if (fields.code) return fields;
  if (base?.type === "codeAgent") return fields.code === null || fields.http ? fields : { ...fields, code: base.code };
  if (base?.type === "httpAgent" && fields.http !== null) {
    const { headerNames: _names, secrets: _secrets, ...endpoint } = base.endpoint;
    return { ...fields, http: patched(endpoint, isJsonObject(fields.http) ? fields.http : {}) };
  }
  if (base?.type !== "modelAgent" || fields.http) return fields;
  const { type: _, ...agent } = base;
  return patched(agent, fields);
}

async function defineTeam(fields: Fields, defining: Defining): Promise<Definition> {
  const { type: _, members: before = [], ...current } = defining.base?.type === "team" ? defining.base : {};
  const keptMembers = defining.base && fields.memberIds === undefined ? { members: before } : {};
  const { memberIds, members: given, ...team } = parse(teamInput, patched({ ...current, ...keptMembers }, fields));
  if (team.modelId) await defining.model("modelId", team.modelId);

  const members: { targetId: string; role: string }[] = [];
  for (const { targetId, role } of given ?? memberIds?.map((targetId) => ({ targetId, role: null })) ?? []) {
    const field = given ? `members.${members.length}.targetId` : `memberIds.${members.length}`;
    if (members.some((member) => member.targetId === targetId)) throw invalidField(field, "Is a member already.");
    const name = await defining.member(field, targetId);
    members.push({ targetId, role: role ?? before.find((member) => member.targetId === targetId)?.role ?? name });
  }
  return { type: "team", ...team, members };
}

async function defineWorkflow(fields: Fields, defining: Defining): Promise<Definition> {
  if (defining.base && Object.values(fields).every((value) => value === undefined)) return defining.base;
  const steps: StepDefinition[] = [];
  const uniqueName = uniqueNames([]);
  const inputs = parse(workflowInput, fields).steps;
  for (const input of inputs) {
    const step = await defineStep(`steps.${steps.length}`, input, predecessor(input, inputs, defining.base), defining);
    steps.push({ ...step, name: uniqueName(input.name ?? step.name) });
  }
  return { type: "workflow", steps };
}

/** Steps can share a URL and differ in their headers. Each then follows on from its namesake, or else from its place. */
function predecessor(step: StepInput, steps: StepInput[], base: Definition | null): EndpointDefinition | undefined {
  const url = step.http?.url;
  const before = base?.type === "workflow" ? base.steps.filter((each) => each.type === "http") : [];
  const atUrl = before.filter(({ endpoint }) => isSameUrl(endpoint.url, url));
  const place = steps.filter(({ http }) => isSameUrl(http?.url, url)).indexOf(step);
  return (atUrl.find(({ name }) => name === step.name) ?? atUrl[place] ?? atUrl[0])?.endpoint;
}

async function defineStep(
  path: string,
  step: StepInput,
  before: EndpointDefinition | undefined,
  defining: Defining,
): Promise<StepDefinition> {
  if (step.http) return { type: "http", name: "HTTP", endpoint: defineEndpoint(step.http, before, defining) };
  if (step.test) {
    const issues = metricIssues(defining.app.metrics, step.test.metrics, step.test.rubric);
    if (issues.length > 0) throw invalidInput(under(`${path}.test`, issues));
    return { type: "test", name: "Test", ...step.test };
  }
  const targetId = step.targetId ?? "";
  return { type: "target", name: await defining.member(`${path}.targetId`, targetId), targetId };
}

/** Headers go only to the URL that they were saved with. Unchanged ones keep their ciphertext, and so compare equal. */
function defineEndpoint(
  input: z.output<typeof endpointInput>,
  before: EndpointDefinition | undefined,
  { app }: Defining,
): EndpointDefinition {
  const { headers, ...endpoint } = input;
  const unchanged = () => isDeepStrictEqual(headers ?? {}, openCredentials(app.vault, before?.secrets).headers);
  if (before && isSameUrl(before.url, endpoint.url) && (headers === undefined || orElse(unchanged, false))) {
    return { ...endpoint, headerNames: before.headerNames, secrets: before.secrets };
  }
  const secrets = sealCredentials(app.vault, { apiKey: null, headers: headers ?? {} });
  return { ...endpoint, headerNames: Object.keys(headers ?? {}), secrets };
}

/** Headers sealed with a lost key cannot be compared, but can still be replaced. */
function orElse<T>(attempt: () => T, fallback: T): T {
  try {
    return attempt();
  } catch {
    return fallback;
  }
}
