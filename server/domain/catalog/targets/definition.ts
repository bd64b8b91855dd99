import type { CodeDescription, Endpoint, Step, TeamMode } from "../../../engine/generation/types.ts";
import type { ToolDefinition } from "../../../engine/providers/types.ts";
import { laterFields } from "../../../platform/core/later-fields.ts";
import { columnDecoder, type Version } from "../../../platform/db/client.ts";
import { upgradeChoices } from "../content/stored.ts";

export type EndpointDefinition = Omit<Endpoint, "id"> & {
  headerNames: string[];
  /** Sealed `Credentials`. */
  secrets: string | null;
};

export type StepDefinition = { name: string } & (
  | { type: "target"; targetId: string }
  | { type: "http"; endpoint: EndpointDefinition }
  | Extract<Step, { type: "test" }>
);

/** What a version stores. It refers to models and other targets by id; `resolve.ts` fills those in. */
export type Definition =
  | {
      type: "modelAgent";
      instructions: string | null;
      modelId: string | null;
      tools: ToolDefinition[];
      maxSteps: number;
    }
  | { type: "httpAgent"; endpoint: EndpointDefinition }
  | { type: "codeAgent"; code: CodeDescription }
  | {
      type: "team";
      mode: TeamMode;
      instructions: string | null;
      modelId: string | null;
      members: { targetId: string; role: string }[];
      maxSteps: number;
    }
  | { type: "workflow"; steps: StepDefinition[] };

const ENDPOINT = laterFields<Omit<Endpoint, "id">>({ usagePath: null });

/** Of a version or of a run's plan. */
export function upgradeEndpoint<Stored extends Omit<Endpoint, "id">>(stored: Stored): Stored {
  return ENDPOINT.upgrade(stored) as Stored;
}

function upgradeStep(step: StepDefinition): StepDefinition {
  if (step.type === "http") return { ...step, endpoint: upgradeEndpoint(step.endpoint) };
  return step.type === "test" ? { ...step, metrics: upgradeChoices(step.metrics) } : step;
}

const decodeDefinition = columnDecoder<Definition>((stored) => {
  if (stored.type === "httpAgent") return { ...stored, endpoint: upgradeEndpoint(stored.endpoint) };
  return stored.type === "workflow" ? { ...stored, steps: stored.steps.map(upgradeStep) } : stored;
});

export function definitionOf(version: Pick<Version, "definition">): Definition {
  return decodeDefinition(version.definition);
}

export function modelIdsOf(definition: Definition): string[] {
  return "modelId" in definition && definition.modelId ? [definition.modelId] : [];
}

/** The targets that are a team's members or a workflow's steps. */
export function memberIdsOf(definition: Definition): string[] {
  if (definition.type === "team") return definition.members.map(({ targetId }) => targetId);
  if (definition.type !== "workflow") return [];
  return definition.steps.flatMap((step) => (step.type === "target" ? step.targetId : []));
}

/** The same definition, with other targets in place of its members or steps. */
export function withMemberIds(definition: Definition, replacements: ReadonlyMap<string, string>): Definition {
  const replaced = <Part extends { targetId: string }>(part: Part): Part => ({
    ...part,
    targetId: replacements.get(part.targetId) ?? part.targetId,
  });
  if (definition.type === "team") return { ...definition, members: definition.members.map(replaced) };
  if (definition.type !== "workflow") return definition;
  return { ...definition, steps: definition.steps.map((step) => (step.type === "target" ? replaced(step) : step)) };
}

export function endpointsIn(definition: Definition): EndpointDefinition[] {
  if (definition.type === "httpAgent") return [definition.endpoint];
  if (definition.type !== "workflow") return [];
  return definition.steps.flatMap((step) => (step.type === "http" ? step.endpoint : []));
}
