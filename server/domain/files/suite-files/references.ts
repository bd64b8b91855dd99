import { validate as isUuid } from "uuid";
import { z } from "zod";
import { invalidField } from "../../../platform/core/errors.ts";
import { name, parse } from "../../../platform/core/input.ts";
import type { Model, Project, Target } from "../../../platform/db/client.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { chosenProject } from "../../workspaces/projects.ts";

export async function namedProject(caller: Caller, reference: string | undefined): Promise<Project> {
  if (!reference) return chosenProject(caller, null);
  const projects = await caller.db.project.findMany({ where: matching(caller, reference) });
  return theOne(projects, "project", `No project is called "${reference}".`);
}

export async function namedModel(caller: Caller, field: string, reference: string): Promise<Model> {
  requireScope(caller, "model:read");
  const models = await caller.db.model.findMany({ where: matching(caller, reference) });
  return theOne(models, field, `No model is called "${reference}", under "models" or in the workspace.`);
}

/** A name is looked up in the project, since promotion gives a target's copies the same one. */
export async function namedTarget(caller: Caller, project: Project, field: string, reference: string): Promise<Target> {
  requireScope(caller, "target:read");
  const where = { ...matching(caller, reference), projectId: isUuid(reference) ? undefined : project.id };
  const targets = await caller.db.target.findMany({ where });
  return theOne(targets, field, `No target is called "${reference}" in the project "${project.name}".`);
}

function matching({ workspaceId }: Caller, reference: string): { workspaceId: string; id?: string; name?: string } {
  return isUuid(reference) ? { workspaceId, id: reference } : { workspaceId, name: reference };
}

function theOne<Row extends { id: string }>(rows: Row[], field: string, ifNone: string): Row {
  const [row, another] = rows;
  if (!row) throw invalidField(field, ifNone);
  if (another)
    throw invalidField(field, `Several have this name. Give the id of one, such as ${row.id} or ${another.id}.`);
  return row;
}

/** The agent that publishing a file with these names makes or edits. */
export async function publishedAgent(caller: Caller, input: unknown): Promise<Target | null> {
  requireScope(caller, "target:read");
  const given = parse(z.strictObject({ name, project: name.nullish() }), input);
  const project = await namedProject(caller, given.project ?? undefined);
  const agents = await caller.db.target.findMany({ where: { projectId: project.id, kind: "AGENT", name: given.name } });
  return agents.length > 0 ? theOne(agents, "name", "") : null;
}
