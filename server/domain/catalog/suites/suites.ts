import { z } from "zod";
import { name, parse } from "../../../platform/core/input.ts";
import type { Suite } from "../../../platform/db/client.ts";
import { found } from "../../../platform/db/client.ts";
import type { Topic } from "../../../platform/db/events.ts";
import { nameContains, type Page, paged } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { watch } from "../../workspaces/watch.ts";
import { findTarget } from "../targets/targets.ts";

const filterInput = z.object({
  targetId: z.string().nullish(),
  status: z.enum(["ACTIVE", "ARCHIVED"]).nullish(),
  slug: name.nullish(),
  search: name.nullish(),
});

export type SuiteFilter = z.input<typeof filterInput>;
export type SuiteStatus = NonNullable<SuiteFilter["status"]>;

export function statusOf(suite: Pick<Suite, "archivedAt">): SuiteStatus {
  return suite.archivedAt ? "ARCHIVED" : "ACTIVE";
}

export async function listSuites(caller: Caller, filter: SuiteFilter, page: Page): Promise<Suite[]> {
  requireScope(caller, "eval_suite:read");
  const { targetId, status, slug, search } = parse(filterInput, filter);
  const where = {
    workspaceId: caller.workspaceId,
    targetId: targetId ? (await findTarget(caller, targetId)).id : undefined,
    slug: slug ?? undefined,
    ...(status && { archivedAt: status === "ACTIVE" ? null : { not: null } }),
    ...nameContains(search),
  };
  return caller.db.suite.findMany(paged(where, "oldestFirst", page));
}

/** All the suites that are in use, oldest first. With a project, only those that test its targets. */
export async function activeSuites(caller: Caller, projectId?: string | null): Promise<Suite[]> {
  requireScope(caller, "eval_suite:read");
  const where = { workspaceId: caller.workspaceId, archivedAt: null, target: projectId ? { projectId } : undefined };
  return caller.db.suite.findMany({ where, orderBy: { id: "asc" } });
}

export async function getSuite(caller: Caller, id: string): Promise<Suite> {
  requireScope(caller, "eval_suite:read");
  return findSuite(caller, id);
}

/** A suite as it is now, then whenever it, its cases or any of its runs change. */
export function followSuite(caller: Caller, id: string): Promise<AsyncIterableIterator<Suite>> {
  return watch(caller, { topic: (suite) => `suite:${suite.id}`, load: () => getSuite(caller, id) });
}

export function findSuite({ db, workspaceId }: Caller, id: string): Promise<Suite> {
  return found("suite", id, () => db.suite.findFirst({ where: { id, workspaceId } }));
}

/** Whom a change to a suite concerns. */
export function topicsOfSuite({ id, targetId }: Pick<Suite, "id" | "targetId">): Topic[] {
  return targetId ? [`suite:${id}`, `target:${targetId}`] : [`suite:${id}`];
}
