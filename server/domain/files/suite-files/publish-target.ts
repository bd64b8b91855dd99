import { invalidField } from "../../../platform/core/errors.ts";
import type { Project, Target, Version } from "../../../platform/db/client.ts";
import { define } from "../../catalog/targets/define.ts";
import { type Definition, definitionOf } from "../../catalog/targets/definition.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { versionOf } from "../../catalog/targets/versions.ts";
import { createTarget, isSameVersion, updateTarget } from "../../lifecycle/versions/edit.ts";
import { findModel } from "../../models/models.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import type { TargetDraft } from "./assemble.ts";

export interface PublishedTarget {
  target: Target;
  /** The version that is what the file says. A canary may be keeping it from going live. */
  version: Version;
  /** Whether the target was meant to be at another version before. */
  changed: boolean;
}

/** Creates the project's target of this name and kind, or edits it as any API would, so that its canaries apply. */
export async function publishTarget(
  caller: Caller,
  project: Project,
  { name, kind, fields }: TargetDraft,
  revision: string | null,
): Promise<PublishedTarget> {
  requireScope(caller, "target:read");
  const [target, another] = await caller.db.target.findMany({ where: { projectId: project.id, kind, name } });
  if (another) {
    throw invalidField("name", `Several targets in "${project.name}" are called "${name}". Rename one of them.`);
  }
  if (!target) {
    const created = await createTarget(caller, kind, { ...fields, name, revision, projectId: project.id });
    return { target: created, version: await versionOf(caller, created), changed: true };
  }
  const intended = await intendedVersion(caller, target);
  const definition = await define(kind, fields, {
    app: caller.app,
    base: definitionOf(intended),
    model: (_field, id) => findModel(caller, id),
    member: async (_field, id) => (await findTarget(caller, id)).name,
  });
  return edit(caller, target, intended, { definition, fields, revision });
}

/** Records that a target which the file only names has been deployed at this revision. */
export async function publishRevision(caller: Caller, target: Target, revision: string): Promise<PublishedTarget> {
  const definition = definitionOf(await versionOf(caller, target));
  return edit(caller, target, await intendedVersion(caller, target), { definition, fields: {}, revision });
}

async function edit(
  caller: Caller,
  before: Target,
  intended: Version,
  { definition, fields, revision }: { definition: Definition; fields: object; revision: string | null },
): Promise<PublishedTarget> {
  if (isSameVersion(intended, definition, revision)) return { target: before, version: intended, changed: false };
  const target = await updateTarget(caller, before.kind, before.id, { ...fields, revision });
  const version = await intendedVersion(caller, target);
  return { target, version, changed: version.id !== intended.id };
}

/** The candidate that canaries are holding back, so that it is not proposed twice, or else the live version. */
async function intendedVersion(caller: Caller, target: Target): Promise<Version> {
  const candidate = await caller.db.candidate.findFirst({ where: { targetId: target.id, isCurrent: true } });
  return versionOf(caller, target, candidate?.versionId);
}
