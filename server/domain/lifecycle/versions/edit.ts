import { z } from "zod";
import { invalidField } from "../../../platform/core/errors.ts";
import { id, parse, patched, withDefault } from "../../../platform/core/input.ts";
import { referenced, type Target, type TargetKind, type Version } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { type Defining, define } from "../../catalog/targets/define.ts";
import { type Definition, definitionOf } from "../../catalog/targets/definition.ts";
import { detailsInput, versionInput } from "../../catalog/targets/input.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { addVersion, versionOf } from "../../catalog/targets/versions.ts";
import { findModel } from "../../models/models.ts";
import { type Caller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { chosenProject } from "../../workspaces/projects.ts";
import { activate, requireRunnable } from "./activation.ts";
import { propose } from "./propose.ts";

type Fields = Record<string, unknown>;

const creationInput = z.object({
  ...detailsInput.shape,
  ...versionInput.shape,
  projectId: withDefault(id.nullable(), null),
});
const updateInput = z.object({ ...detailsInput.shape, ...versionInput.shape, draft: withDefault(z.boolean(), false) });

/** Creates a target whose first version is live. */
export async function createTarget(caller: Caller, kind: TargetKind, input: Fields): Promise<Target> {
  requireScope(caller, "target:write");
  const { projectId, label, revision, ...details } = parse(creationInput, input);
  return withExclusiveLock(caller, async (caller) => {
    const project = await chosenProject(caller, projectId);
    const definition = await define(kind, without(creationInput, input), defining(caller, project.id, null));
    const target = await caller.db.target.create({
      data: { ...details, kind, workspaceId: caller.workspaceId, projectId: project.id },
    });
    return activate(caller, target, await addVersion(caller, target, { definition, label, revision }), "EDIT");
  });
}

/**
 * Lays `changes` over the target and its live version. A change to what the target does, or to its revision, makes a
 * new version, which is proposed to go live unless it is a `draft`. A change to its name, description or risk makes
 * none.
 */
export async function updateTarget(
  caller: Caller,
  kind: TargetKind,
  targetId: string,
  changes: Fields,
): Promise<Target> {
  requireScope(caller, "target:write");
  return withExclusiveLock(caller, async (caller) => {
    const before = await findTarget(caller, targetId, kind);
    const live = await versionOf(caller, before);
    const current = { name: before.name, description: before.description, risk: before.risk, revision: live.revision };
    const { label, revision, draft, ...details } = parse(updateInput, patched(current, changes));
    const redefined = without(updateInput, changes);
    const definition = await define(kind, redefined, defining(caller, before.projectId, definitionOf(live)));

    const target = await caller.db.target.update({ where: { id: targetId }, data: details });
    await announce(caller.db, [`target:${target.id}`]);
    if (!draft && isSameVersion(live, definition, revision)) {
      if (label) await caller.db.version.update({ where: { id: live.id }, data: { label } });
      // Saving what is live undoes an edit that still waits for its canaries. A mere rename leaves that alone.
      const isUndo = changes.revision !== undefined || Object.keys(redefined).length > 0;
      return isUndo ? propose(caller, target, live, "EDIT") : target;
    }
    const version = await addVersion(caller, target, { definition, label, revision });
    await requireRunnable(caller, target, version);
    return draft ? target : propose(caller, target, version, "EDIT");
  });
}

/** Compares as text, since the order of a schema's or a template's keys is part of what is sent. */
export function isSameVersion(version: Version, definition: Definition, revision: string | null): boolean {
  return version.revision === revision && JSON.stringify(definitionOf(version)) === JSON.stringify(definition);
}

function defining(caller: Caller, projectId: string, base: Definition | null): Defining {
  return {
    app: caller.app,
    base,
    model: (field, modelId) => referenced(field, findModel(caller, modelId)),
    async member(field, memberId) {
      const member = await referenced(field, findTarget(caller, memberId));
      if (member.kind === "WORKFLOW") throw invalidField(field, "Must be an agent or a team, not a workflow.");
      // Otherwise a team in production could use an agent that never passed the promotion gate.
      if (member.projectId !== projectId) throw invalidField(field, `"${member.name}" is in another project.`);
      return member.name;
    },
  };
}

/** The fields that are left for the definition. */
function without(schema: z.ZodObject, fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !Object.hasOwn(schema.shape, key)));
}
