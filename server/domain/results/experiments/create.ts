import { defaultJudge } from "../../../engine/generation/inspect.ts";
import { Refusal } from "../../../platform/core/errors.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { Experiment } from "../../../platform/db/client.ts";
import type { PinnedTarget } from "../../catalog/targets/resolve.ts";
import type { PinnedModel } from "../../models/pin.ts";
import type { LockedCaller } from "../../workspaces/caller.ts";
import { createRun, type NewRun } from "../runs/create.ts";

export interface NewVariant {
  name: string;
  pinned: PinnedTarget;
  /** The stored target that it is or varies, and the stored version if it is exactly that. */
  links: { targetId?: string | null; versionId?: string | null };
}

/** What the variants' runs have in common. A `judge` of null has one chosen. */
export type SharedRun = Omit<NewRun, "pinned" | "links" | "variant">;

/**
 * Stores an experiment with a run for each variant. The runs belong to no suite and their case runs to no case, so none
 * can be evidence, a point of a trend or a case's latest result. `spareJudge` judges if no variant has a model.
 */
export async function createExperiment(
  caller: LockedCaller,
  shared: SharedRun,
  variants: NewVariant[],
  spareJudge: PinnedModel | null = null,
): Promise<Experiment> {
  const { db, app, workspaceId, authorId, author } = caller;
  const judge = shared.judge ?? firstModelOf(variants) ?? spareJudge;
  const experiment = await db.experiment.create({
    data: {
      workspaceId,
      authorId,
      author,
      name: shared.name,
      judgeName: judge?.settings.name,
      isJudgeNamed: shared.judge !== null,
      createdAt: app.now(),
    },
  });
  for (const [index, { name, pinned, links }] of variants.entries()) {
    const run = await createRun(caller, {
      ...shared,
      name: `${shared.name}: ${name}`,
      variant: name,
      cap: shared.cap && { ...shared.cap, experimentId: experiment.id },
      pinned,
      judge,
      links,
    });
    requireSize(run.total * variants.length);
    const letter = String.fromCharCode("A".charCodeAt(0) + index);
    await db.variant.create({ data: { experimentId: experiment.id, runId: run.id, name, letter } });
  }
  return experiment;
}

/** Left to itself, each variant would be judged by its own model, and the experiment would compare the judges. */
function firstModelOf(variants: NewVariant[]): PinnedModel | null {
  for (const { pinned } of variants) {
    const settings = defaultJudge(pinned.target);
    if (settings) return { settings, secrets: pinned.secrets[settings.id] ?? null };
  }
  return null;
}

function requireSize(caseRuns: number): void {
  if (caseRuns <= LIMITS.caseRunsPerRun) return;
  const most = LIMITS.caseRunsPerRun.toLocaleString("en");
  throw new Refusal(
    "BAD_USER_INPUT",
    `An experiment can hold ${most} case runs. Ask for fewer variants, cases or trials.`,
  );
}
