import { isDeepStrictEqual } from "node:util";
import { at, invalidField } from "../../../platform/core/errors.ts";
import type { Project, TargetKind } from "../../../platform/db/client.ts";
import type { TestCaseInput } from "../../catalog/content/input.ts";
import { ENVIRONMENT_MODEL_ID } from "../../models/environment.ts";
import type { ModelFields } from "../../models/input.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { casesOf, unreadFile } from "./cases.ts";
import { describeCode, endpointOf, isCode } from "./code-parts.ts";
import { namedModel, namedTarget } from "./references.ts";
import type { SuiteFile } from "./schema.ts";
import { kindOf, type Part } from "./target-schema.ts";

/** A target of the file's own, with every field given, as `createTarget` takes them. */
export interface TargetDraft {
  name: string;
  kind: TargetKind;
  fields: Record<string, unknown>;
  isRoot: boolean;
}

/** A model as a file gives it. What the file leaves out is null or empty. No file can set a budget, or lift one. */
export type ModelDraft = Omit<ModelFields, "concurrency" | "monthlyBudget"> & { concurrency: number | null };

/** Where a file's models and targets are put: in one run, or in the workspace. Each gives the id of what it made. */
export interface Destination {
  model(draft: ModelDraft): Promise<string>;
  target(draft: TargetDraft): Promise<string>;
}

export interface Assembly {
  /** Null leaves judging to the target's own model. */
  judgeId: string | null;
  cases: TestCaseInput[];
  /** Finds the model that `field` names, in the file or in the workspace. */
  modelId(field: string, name: string): Promise<string>;
  /** Puts the target in the destination, members and steps first. */
  placeTarget(): Promise<string>;
}

/** Turns a file's names into ids, so that running it and publishing it cannot read it differently. */
export async function assemble(caller: Caller, file: SuiteFile, project: Project, to: Destination): Promise<Assembly> {
  const modelIds = new Map<string, string>();
  for (const [name, spec] of Object.entries(file.models)) {
    modelIds.set(name, await to.model({ ...spec, name, model: spec.model ?? name }));
  }
  const [firstModel, secondModel] = modelIds.values();
  const soleModel = secondModel ? null : (firstModel ?? (await environmentModel(caller)));
  const placed = new Map<string, { draft: TargetDraft; id: string }>();

  async function modelId(field: string, name: string): Promise<string> {
    const id = modelIds.get(name) ?? (await namedModel(caller, field, name)).id;
    modelIds.set(name, id);
    return id;
  }

  async function place(part: Part, path: string, role: "target" | "member" | "step"): Promise<string> {
    if (part.role && role !== "member") throw invalidField(`${path}.role`, "Only a team's member has a role.");
    if (part.test) throw invalidField(`${path}.test`, "Only a workflow's step can be a test.");
    if (part.steps && role !== "target") throw invalidField(`${path}.steps`, `A workflow cannot be a ${role}.`);
    if (part.use) return (await namedTarget(caller, project, path, part.use)).id;
    const name = part.name ?? (role === "target" ? file.name : null);
    if (!name) throw invalidField(`${path}.name`, `Required: each ${role} needs a name.`);

    const kind = part.steps ? "WORKFLOW" : part.members ? "TEAM" : "AGENT";
    const draft: TargetDraft = { name, kind, fields: await fieldsOf(part, path, role), isRoot: role === "target" };
    const twin = placed.get(`${kind} ${name}`);
    if (twin && isDeepStrictEqual(twin.draft, draft)) return twin.id;
    if (twin) throw invalidField(`${path}.name`, `A different ${kind.toLowerCase()} here is also called "${name}".`);
    const id = await at(path, to.target(draft));
    placed.set(`${kind} ${name}`, { draft, id });
    return id;
  }

  async function fieldsOf(part: Part, path: string, role: string): Promise<TargetDraft["fields"]> {
    if (isCode(part)) return { code: describeCode(part, path, file.models) };
    if (part.url) return { http: endpointOf(part) };
    if (part.steps) return { steps: await inTurn(part.steps, (step, index) => stepOf(step, `${path}.steps.${index}`)) };
    const { instructions = null, maxSteps, members, mode, tools } = part;
    if (instructions !== null && typeof instructions !== "string") throw unreadFile(`${path}.instructions`);
    // A member with no model uses its leader's, and a leader with none uses its first member's.
    const inherits = role === "member" || members?.some(hasModel);
    const model = part.model ? await modelId(`${path}.model`, part.model) : inherits ? null : soleModel;
    if (!model && !inherits) throw invalidField(`${path}.model`, 'Required: name one of "models", or give a url.');
    const common = { instructions, modelId: model, maxSteps };
    if (!members) return { ...common, tools, http: null, code: null };
    const member = async (each: Part, index: number) => ({
      targetId: await place(each, `${path}.members.${index}`, "member"),
      role: each.role ?? each.name ?? null,
    });
    return { ...common, mode, members: await inTurn(members, member) };
  }

  async function stepOf(step: Part, path: string): Promise<object> {
    const { name, test } = step;
    if (test) return { name, test };
    return step.url && !step.local
      ? { name, http: endpointOf(step) }
      : { name, targetId: await place(step, path, "step") };
  }

  const leavesJudgeOpen = !hasModel(file.target) && kindOf(file.target) !== "existing";
  const fallback = leavesJudgeOpen || (firstModel && kindOf(file.target) === "existing") ? soleModel : null;
  return {
    judgeId: file.judge ? await modelId("judge", file.judge) : fallback,
    cases: await casesOf(file, modelId),
    modelId,
    placeTarget: () => place(file.target, "target", "target"),
  };
}

/** The `model` of an agent in code is its runner's business, and the server cannot call it. */
function hasModel(part: Part): boolean {
  if (isCode(part)) return false;
  return Boolean(part.model) || (part.members ?? part.steps ?? []).some(hasModel);
}

export async function environmentModel({ db, workspaceId }: Caller): Promise<string | null> {
  return (await db.model.count({ where: { workspaceId, id: ENVIRONMENT_MODEL_ID } })) ? ENVIRONMENT_MODEL_ID : null;
}

async function inTurn<Item, Result>(
  items: Item[],
  map: (item: Item, index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) results.push(await map(item, index));
  return results;
}
