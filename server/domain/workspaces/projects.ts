import { z } from "zod";
import { inUse, invalidField, Refusal } from "../../platform/core/errors.ts";
import { name, parse } from "../../platform/core/input.ts";
import { found, type Project, referenced } from "../../platform/db/client.ts";
import { type Page, paged } from "../../platform/db/page.ts";
import { type Caller, requireScope, withExclusiveLock } from "./caller.ts";

const projectInput = z.strictObject({ name });

export async function listProjects(caller: Caller, page: Page): Promise<Project[]> {
  requireScope(caller, "project:read");
  return caller.db.project.findMany(paged({ workspaceId: caller.workspaceId }, "oldestFirst", page));
}

export function findProject({ db, workspaceId }: Caller, id: string): Promise<Project> {
  return found("project", id, () => db.project.findFirst({ where: { id, workspaceId } }));
}

/** The project that an input's `projectId` names, or else the workspace's first. */
export function chosenProject(caller: Caller, id: string | null): Promise<Project> {
  if (id) return referenced("projectId", findProject(caller, id));
  return caller.db.project.findFirstOrThrow({ where: { workspaceId: caller.workspaceId }, orderBy: { id: "asc" } });
}

export async function createProject(caller: Caller, input: unknown): Promise<Project> {
  requireScope(caller, "project:write");
  const { name } = parse(projectInput, input);
  return withExclusiveLock(caller, async (caller) => {
    await requireFreeName(caller, name);
    return caller.db.project.create({ data: { workspaceId: caller.workspaceId, name } });
  });
}

export async function updateProject(caller: Caller, id: string, input: unknown): Promise<Project> {
  requireScope(caller, "project:write");
  return withExclusiveLock(caller, async (caller) => {
    const project = await findProject(caller, id);
    const { name } = parse(projectInput, input);
    if (name !== project.name) await requireFreeName(caller, name);
    return caller.db.project.update({ where: { id }, data: { name } });
  });
}

export async function deleteProject(caller: Caller, id: string): Promise<void> {
  requireScope(caller, "project:write");
  await withExclusiveLock(caller, async (caller) => {
    const { db, workspaceId } = caller;
    const project = await findProject(caller, id);
    const targets = await db.target.findMany({ where: { projectId: id }, select: { name: true, kind: true } });
    if (targets.length > 0) {
      const users = targets.map(({ kind, name }) => `${kind.toLowerCase()} "${name}"`);
      throw inUse(`The project "${project.name}"`, users);
    }
    if ((await db.project.count({ where: { workspaceId } })) === 1) {
      throw new Refusal("CONFLICT", "A workspace needs at least one project. Create another before deleting this one.");
    }
    await db.project.delete({ where: { id } });
  });
}

async function requireFreeName({ db, workspaceId }: Caller, name: string): Promise<void> {
  if (await db.project.count({ where: { workspaceId, name } })) {
    throw invalidField("name", "Another project already has this name.");
  }
}
