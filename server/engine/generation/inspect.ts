import type { Tool } from "../judging/plugin.ts";
import type { ModelSettings, ToolDefinition } from "../providers/types.ts";
import type { Answer, CodeAgent, Endpoint, Member, ResolvedTarget, Step, TestStep } from "./types.ts";

/** The agent's own model, else that of the first member or step that has one, else a team's own. */
export function defaultJudge(target: ResolvedTarget): ModelSettings | null {
  for (const child of childrenOf(target)) {
    const model = defaultJudge(child);
    if (model) return model;
  }
  return ownModel(target);
}

/** The model that an agent runs on, or that a team's leader does: its own, else that of the first member with one. */
export function leadingModel(target: Member): ModelSettings | null {
  if (target.type !== "team") return ownModel(target);
  return target.model ?? target.members.map((member) => leadingModel(member.target)).find(Boolean) ?? null;
}

/** Proofrun can promise that no tool runs only where it runs the loop itself. The weakest part decides. */
export function isolationOf(target: ResolvedTarget): "ENFORCED" | "GUARDED" | "COOPERATIVE" {
  const inCode = codeAgentsOf(target);
  if (endpointsOf(target).length > 0 || inCode.some(({ code }) => !code.guard)) return "COOPERATIVE";
  return inCode.length > 0 ? "GUARDED" : "ENFORCED";
}

/** Every agent that a runner serves, at any depth, once each. */
export function codeAgentsOf(target: ResolvedTarget): CodeAgent[] {
  const agents = partsOf(target).filter((part) => part.type === "codeAgent");
  return distinct(agents, ({ id }) => id);
}

/** Every model at any depth, once each. */
export function modelsOf(target: ResolvedTarget): ModelSettings[] {
  const models = partsOf(target).flatMap((part) => ownModel(part) ?? []);
  return distinct(models, ({ id }) => id);
}

/** Every endpoint at any depth, once each. */
export function endpointsOf(target: ResolvedTarget): Endpoint[] {
  const endpoints = partsOf(target).flatMap((part) =>
    part.type === "httpAgent"
      ? part.endpoint
      : stepsOf(part).flatMap((step) => (step.type === "http" ? step.endpoint : [])),
  );
  return distinct(endpoints, ({ id }) => id);
}

/** Every tool at any depth. Of two with one name, the first is kept. */
export function toolsOf(target: ResolvedTarget): ToolDefinition[] {
  const tools = partsOf(target).flatMap((part) => (part.type === "modelAgent" ? part.tools : []));
  return distinct(tools, ({ name }) => name);
}

/** The names of all the tools that a target has, by its definition and by what an answer shows. Null if it may have more. */
export function knownToolsOf(target: ResolvedTarget, answer?: Pick<Answer, "offeredTools"> | null): string[] | null {
  const offered = answer?.offeredTools;
  const areAllSeen = offered ? endpointsOf(target).length === 0 : isolationOf(target) === "ENFORCED";
  return areAllSeen ? [...new Set([...toolsOf(target).map(({ name }) => name), ...(offered ?? [])])] : null;
}

/** Each agent's tools, and then those that agents in code were seen to offer. */
export function toolSchemasOf(target: ResolvedTarget, answer: Pick<Answer, "tools">): Tool[] {
  const defined = partsOf(target).flatMap((part) =>
    part.type === "modelAgent"
      ? part.tools.map(({ name, parameters }) => ({ name, parameters, agent: part.name }))
      : [],
  );
  return [...defined, ...(answer.tools ?? []).map(({ name, parameters }) => ({ name, parameters }))];
}

export function testStepsOf(target: ResolvedTarget): TestStep[] {
  return stepsOf(target).filter((step) => step.type === "test");
}

/** The target and every agent and team inside it, parents first. */
export function partsOf(target: ResolvedTarget): ResolvedTarget[] {
  return [target, ...childrenOf(target).flatMap(partsOf)];
}

function childrenOf(target: ResolvedTarget): ResolvedTarget[] {
  if (target.type === "team") return target.members.map((member) => member.target);
  return stepsOf(target).flatMap((step) => (step.type === "target" ? step.target : []));
}

function stepsOf(target: ResolvedTarget): Step[] {
  return target.type === "workflow" ? target.steps : [];
}

function ownModel(target: ResolvedTarget): ModelSettings | null {
  return target.type === "modelAgent" || target.type === "team" ? target.model : null;
}

function distinct<T>(items: T[], keyOf: (item: T) => string): T[] {
  const firsts = new Map<string, T>();
  for (const item of items) if (!firsts.has(keyOf(item))) firsts.set(keyOf(item), item);
  return [...firsts.values()];
}
