import { z } from "zod";
import { withoutConflict } from "../../../platform/core/edit-token.ts";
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
import { audited } from "../../workspaces/audit.ts";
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
const updateInput = z.object({
  ...detailsInput.shape,
  ...versionInput.shape,
  draft: withDefault(z.boolean(), false),
  baseVersionId: withDefault(id.nullable(), null),
});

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
 * Lays `input` over the target and its live version, or the one that `baseVersionId` names. A change to what the target
 * does, or to its revision, makes a new version, which is proposed to go live unless it is a `draft`. A change to its
 * name, description or risk makes none.
 */
export async function updateTarget(caller: Caller, kind: TargetKind, targetId: string, input: Fields): Promise<Target> {
  requireScope(caller, "target:write");
  return withExclusiveLock(caller, async (caller) => {
    const before = await findTarget(caller, targetId, kind);
    const { editToken, ...changes } = input;
    const { baseVersionId } = parse(updateInput.pick({ baseVersionId: true }), changes);
    const base = await referenced("baseVersionId", versionOf(caller, before, baseVersionId));
    const current = { name: before.name, description: before.description, risk: before.risk, revision: base.revision };
    const { label, revision, draft, baseVersionId: _, ...details } = parse(updateInput, patched(current, changes));
    const redefined = without(updateInput, changes);
    // An edit that says what should be live takes the place of one that waits for its canaries. A mere rename does not.
    const proposes = !draft && (!!baseVersionId || changes.revision !== undefined || Object.keys(redefined).length > 0);
    if (editToken)
      withoutConflict(await editableOfTarget(caller, before), { ...input, ...(proposes && { heldVersion: null }) });
    const definition = await define(kind, redefined, defining(caller, before.projectId, definitionOf(base)));

    const target = await caller.db.target.update({ where: { id: targetId }, data: details });
    await audited(caller, "target", before, target);
    await announce(caller.db, [`target:${target.id}`]);
    if (!draft && isSameVersion(base, definition, revision)) {
      if (label) await caller.db.version.update({ where: { id: base.id }, data: { label } });
      return proposes ? propose(caller, target, base, "EDIT") : target;
    }
    const version = await addVersion(caller, target, { definition, label, revision });
    await requireRunnable(caller, target, version);
    return draft ? target : propose(caller, target, version, "EDIT");
  });
}

/** What an edit can clash over. One that starts from another version clashes with any change of the live one. */
export async function editableOfTarget(caller: Caller, target: Target): Promise<Fields> {
  const { id: targetId, name, description, risk } = target;
  const live = await versionOf(caller, target);
  const candidate = await caller.db.candidate.findFirst({ where: { targetId, isCurrent: true } });
  const { endpoint: http, ...definition }: Fields = definitionOf(live);
  const versions = { baseVersionId: live.id, heldVersion: candidate?.versionId };
  return {
    name,
    description,
    risk,
    revision: live.revision,
    ...definition,
    http,
    memberIds: definition.members,
    ...versions,
  };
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
