import { z } from "zod";
import { Refusal } from "../../../platform/core/errors.ts";
import { optionalText, parse } from "../../../platform/core/input.ts";
import type { Activation, ActivationCause, Target, Version } from "../../../platform/db/client.ts";
import { announce } from "../../../platform/db/events.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { entryOf, liveEntries, loadCatalog } from "../../catalog/targets/catalog.ts";
import { resolveTarget } from "../../catalog/targets/resolve.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { findVersion, versionOf } from "../../catalog/targets/versions.ts";
import { audit, changesBetween } from "../../workspaces/audit.ts";
import {
  authorship,
  type Caller,
  type ExclusiveCaller,
  requireScope,
  withExclusiveLock,
} from "../../workspaces/caller.ts";
import { closeOnActivation } from "./close-candidate.ts";

const overrideInput = z.object({ reason: optionalText });

export async function listActivations(caller: Caller, target: Target, page: Page): Promise<Activation[]> {
  requireScope(caller, "target:read");
  return caller.db.activation.findMany(paged({ targetId: target.id }, "newestFirst", page));
}

/** Makes a version live by hand, past any canary, and records who did. */
export async function makeVersionLive(caller: Caller, versionId: string, input: unknown): Promise<Target> {
  requireScope(caller, "target:write");
  const { reason } = parse(overrideInput, input);
  return withExclusiveLock(caller, async (caller) => {
    const version = await findVersion(caller, versionId);
    const target = await findTarget(caller, version.targetId);
    return target.liveVersionId === version.id ? target : activate(caller, target, version, "OVERRIDE", reason);
  });
}

/** Whichever older version was live last, which steps over any that was itself rolled back. */
export async function rollbackVersionOf(caller: Caller, target: Target): Promise<Version | null> {
  const live = await versionOf(caller, target);
  const earlier = await caller.db.activation.findFirst({
    where: { targetId: target.id, version: { number: { lt: live.number } } },
    orderBy: { id: "desc" },
    select: { version: true },
  });
  return earlier?.version ?? null;
}

export async function rollBackTarget(caller: Caller, targetId: string, input: unknown): Promise<Target> {
  requireScope(caller, "target:write");
  const { reason } = parse(overrideInput, input);
  return withExclusiveLock(caller, async (caller) => {
    const target = await findTarget(caller, targetId);
    const earlier = await rollbackVersionOf(caller, target);
    if (!earlier) throw new Refusal("CONFLICT", `"${target.name}" has no earlier version that was ever live.`);
    return activate(caller, target, earlier, "OVERRIDE", reason);
  });
}

/** The one way in which a version goes live. It does not ask the canaries, which `propose` does. */
export async function activate(
  caller: ExclusiveCaller,
  target: Target,
  version: Version,
  cause: ActivationCause,
  reason: string | null = null,
): Promise<Target> {
  const { db } = caller;
  await requireRunnable(caller, target, version);
  await closeOnActivation(caller, target, version, cause);
  await db.activation.create({
    data: { targetId: target.id, versionId: version.id, cause, reason, ...authorship(caller) },
  });
  const live = target.liveVersionId ? await versionOf(caller, target) : null;
  await audit(
    caller,
    "target.made_live",
    target,
    changesBetween({ version: live?.number }, { version: version.number, cause, reason }),
  );
  await announce(db, [`target:${target.id}`]);
  return db.target.update({ where: { id: target.id }, data: { liveVersionId: version.id } });
}

/** Refuses a version that could not run, or that would stop a team or workflow around it from running. */
export async function requireRunnable({ db, workspaceId }: Caller, target: Target, version: Version): Promise<void> {
  const candidate = entryOf(target, version);
  const canBreakOthers = target.kind === "TEAM" && target.liveVersionId !== null;
  const others = canBreakOthers
    ? await liveEntries(db, { workspaceId, kind: { not: "AGENT" }, id: { not: target.id } })
    : [];
  const catalog = await loadCatalog(db, workspaceId, [candidate, ...others]);
  catalog.targets.set(target.id, candidate);
  for (const entry of [candidate, ...others]) resolveTarget(catalog, entry);
}
