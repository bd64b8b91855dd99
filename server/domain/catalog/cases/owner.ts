import { invalidField } from "../../../platform/core/errors.ts";
import { Prisma, type Suite, type Target, type TargetKind } from "../../../platform/db/client.ts";
import type { Topic } from "../../../platform/db/events.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { type Grading, gradingOf } from "../content/grading.ts";
import { findSuite } from "../suites/suites.ts";
import { findTarget } from "../targets/targets.ts";

/** Names a target or a suite. A `kind` insists on that kind of target. */
export interface OwnerRef {
  targetId?: string | null;
  suiteId?: string | null;
  kind?: TargetKind;
}

/** What some cases belong to. */
export type Owner = {
  /** Selects the cases, and makes a new one the owner's. */
  ids: { targetId: string; suiteId: null } | { targetId: null; suiteId: string };
  column: Prisma.Sql;
  id: string;
  name: string;
  topic: Topic;
} & ({ target: Target; suite: null; grading: null } | { target: null; suite: Suite; grading: Grading });

export async function findOwner(caller: Caller, { targetId, suiteId, kind }: OwnerRef): Promise<Owner> {
  if (typeof targetId === "string" && typeof suiteId !== "string") {
    return targetAsOwner(await findTarget(caller, targetId, kind));
  }
  if (typeof suiteId === "string" && typeof targetId !== "string")
    return suiteAsOwner(await findSuite(caller, suiteId));
  throw invalidField("targetId", "Give either targetId or suiteId.");
}

export function targetAsOwner(target: Target): Owner {
  const { id, name } = target;
  const ids = { targetId: id, suiteId: null };
  return { id, name, ids, column: Prisma.raw("target_id"), topic: `target:${id}`, target, suite: null, grading: null };
}

export function suiteAsOwner(suite: Suite): Owner {
  const { id, name } = suite;
  const ids = { targetId: null, suiteId: id };
  const grading = gradingOf(suite);
  return { id, name, ids, column: Prisma.raw("suite_id"), topic: `suite:${id}`, target: null, suite, grading };
}
