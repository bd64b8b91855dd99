import { type Db, type Experiment, found, type Run, type Variant } from "../../../platform/db/client.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";

export type VariantWithRun = Variant & { run: Run };

export async function getExperiment(caller: Caller, id: string): Promise<Experiment> {
  requireScope(caller, "run:read");
  return findExperiment(caller, id);
}

export function findExperiment({ db, workspaceId }: Caller, id: string): Promise<Experiment> {
  return found("experiment", id, () => db.experiment.findFirst({ where: { id, workspaceId, variants: { some: {} } } }));
}

export async function listExperiments(caller: Caller, page: Page): Promise<Experiment[]> {
  requireScope(caller, "run:read");
  const where = { workspaceId: caller.workspaceId, variants: { some: {} } };
  return caller.db.experiment.findMany(paged(where, "newestFirst", page));
}

/** In the order in which they were given. One whose run was deleted, with its target or by retention, is gone too. */
export function variantsOf(db: Db, { id }: Pick<Experiment, "id">): Promise<VariantWithRun[]> {
  return db.variant.findMany({ where: { experimentId: id }, include: { run: true }, orderBy: { letter: "asc" } });
}

export function findVariant({ db, workspaceId }: Caller, id: string): Promise<VariantWithRun> {
  const where = { id, experiment: { workspaceId } };
  return found("variant", id, () => db.variant.findFirst({ where, include: { run: true } }));
}

export function isUnderWay(variants: VariantWithRun[]): boolean {
  return variants.some(({ run }) => run.status === "RUNNING");
}
