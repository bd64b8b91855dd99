import { z } from "zod";
import { name, parse } from "../../../platform/core/input.ts";
import {
  type CaseRun,
  columnDecoder,
  found,
  type Prisma,
  type Run,
  type TestCase,
} from "../../../platform/db/client.ts";
import type { Topic } from "../../../platform/db/events.ts";
import { type Page, paged, pagedSql } from "../../../platform/db/page.ts";
import { findSuite } from "../../catalog/suites/suites.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { findProject } from "../../workspaces/projects.ts";
import { type CaseRunFilter, matchingCaseRuns } from "./case-run-filter.ts";

const runFilterInput = z.object({
  targetId: z.string().nullish(),
  suiteId: z.string().nullish(),
  projectId: z.string().nullish(),
  name: name.nullish(),
  statuses: z
    .array(z.enum(["RUNNING", "PASSED", "FAILED", "ERRORED", "CANCELLED"]))
    .max(100)
    .nullish(),
  /** Runs that have all these labels. */
  labels: z.record(z.string(), z.string()).nullish(),
});

export type RunFilter = z.input<typeof runFilterInput>;
export type { CaseRunFilter };

export interface RunCounts extends Pick<Run, "total" | "passed" | "failed" | "errored" | "cancelled"> {
  pending: number;
}

export function countsOf({ total, passed, failed, errored, cancelled }: Omit<RunCounts, "pending">): RunCounts {
  return { total, passed, failed, errored, cancelled, pending: total - passed - failed - errored - cancelled };
}

const decodeLabels = columnDecoder<Record<string, string>>();

export function labelsOf(run: Pick<Run, "labels">): Record<string, string> {
  return decodeLabels(run.labels);
}

export async function getRun(caller: Caller, id: string): Promise<Run> {
  requireScope(caller, "run:read");
  return findRun(caller, id);
}

export function findRun({ db, workspaceId }: Caller, id: string): Promise<Run> {
  return found("run", id, () => db.run.findFirst({ where: { id, workspaceId } }));
}

export async function listRuns(caller: Caller, filter: RunFilter, page: Page): Promise<Run[]> {
  requireScope(caller, "run:read");
  const { targetId, suiteId, projectId, name, statuses, labels } = parse(runFilterInput, filter);
  const where: Prisma.RunWhereInput = {
    workspaceId: caller.workspaceId,
    targetId: targetId ? (await findTarget(caller, targetId)).id : undefined,
    suiteId: suiteId ? (await findSuite(caller, suiteId)).id : undefined,
    target: projectId ? { projectId: (await findProject(caller, projectId)).id } : undefined,
    trigger: { not: "PAIRWISE" },
    name: name ?? undefined,
    status: { in: statuses ?? undefined },
    AND: withLabels(labels ?? {}),
  };
  return caller.db.run.findMany(paged(where, "newestFirst", page));
}

export function withLabels(labels: Record<string, string>): Prisma.RunWhereInput[] {
  return Object.entries(labels).map(([label, value]) => ({ labels: { path: [label], equals: value } }));
}

export async function getCaseRun(caller: Caller, id: string): Promise<CaseRun> {
  requireScope(caller, "run:read");
  return findCaseRun(caller, id);
}

export function findCaseRun({ db, workspaceId }: Caller, id: string): Promise<CaseRun> {
  return found("case run", id, () => db.caseRun.findFirst({ where: { id, run: { workspaceId } } }));
}

/** When the runs of these case runs were accepted, by run id. They must be the caller's. */
export async function acceptedTimes({ db }: Caller, caseRuns: readonly CaseRun[]): Promise<Map<string, Date>> {
  const ids = [...new Set(caseRuns.map(({ runId }) => runId))];
  const runs = await db.run.findMany({ where: { id: { in: ids } }, select: { id: true, createdAt: true } });
  return new Map(runs.map(({ id, createdAt }) => [id, createdAt]));
}

/** In the order of the cases, and of the trials within each. */
export async function listCaseRuns(caller: Caller, run: Run, filter: CaseRunFilter, page: Page): Promise<CaseRun[]> {
  requireScope(caller, "run:read");
  const rows = await caller.db.$queryRaw<{ id: string }[]>`
    select id from (${matchingCaseRuns(caller, run, filter)}) as found ${pagedSql("oldestFirst", page)}`;
  return caller.db.caseRun.findMany(paged({ id: { in: rows.map(({ id }) => id) } }, "oldestFirst", page));
}

export async function countCaseRuns(caller: Caller, run: Run, filter: CaseRunFilter): Promise<number> {
  requireScope(caller, "run:read");
  const [{ count }] = await caller.db.$queryRaw<[{ count: number }]>`
    select count(*)::int from (${matchingCaseRuns(caller, run, filter)}) as found`;
  return count;
}

/** Every result of a case, newest first. */
export async function listHistory(caller: Caller, testCase: TestCase, page: Page): Promise<CaseRun[]> {
  requireScope(caller, "run:read");
  return caller.db.caseRun.findMany(paged({ testCaseId: testCase.id }, "newestFirst", page));
}

export async function countHistory(caller: Caller, testCase: TestCase): Promise<number> {
  requireScope(caller, "run:read");
  return caller.db.caseRun.count({ where: { testCaseId: testCase.id } });
}

/** Whom a change to a run concerns. */
export function topicsOfRun({ id, targetId, suiteId }: Pick<Run, "id" | "targetId" | "suiteId">): Topic[] {
  const topics: Topic[] = [`run:${id}`];
  if (targetId) topics.push(`target:${targetId}`);
  if (suiteId) topics.push(`suite:${suiteId}`);
  return topics;
}
