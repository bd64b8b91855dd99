import { Refusal } from "../../../platform/core/errors.ts";
import { optionalText, parse } from "../../../platform/core/input.ts";
import { found, type Promotion, toColumn } from "../../../platform/db/client.ts";
import { type Page, paged } from "../../../platform/db/page.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { type PromotionPreview, planPromotion, previewInput } from "../../gates/promotions/preview.ts";
import type { Named, PromotedTarget, PromotionRecord } from "../../gates/promotions/record.ts";
import { authorship, type Caller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { copyTarget } from "./copy.ts";

const BLOCKERS_IN_MESSAGE = 10;

const promotionInput = previewInput.extend({ reason: optionalText });

/** Copies a target, those that it depends on and their cases into another project. The gate is in the same transaction. */
export async function promoteTarget(caller: Caller, input: unknown): Promise<Promotion> {
  requireScope(caller, "target:write", "test_case:write", "run:read");
  const { reason, ...request } = parse(promotionInput, input);
  return withExclusiveLock(caller, async (caller) => {
    const { db, app, workspaceId } = caller;
    const plan = await planPromotion(caller, request);
    if (plan.blockers.length > 0) throw blocked(plan);

    const copyIds = new Map<string, string>();
    const targets: PromotedTarget[] = [];
    for (const planned of plan.targets) {
      const promoted = await copyTarget(caller, planned, plan.to.id, copyIds);
      copyIds.set(promoted.id, promoted.copyId);
      targets.push(promoted);
    }
    const record: PromotionRecord = {
      target: named(plan.target),
      from: named(plan.from),
      to: named(plan.to),
      reason,
      targets,
      copyId: copyIds.get(plan.target.id) as string,
    };
    return db.promotion.create({
      data: {
        workspaceId,
        ...authorship(caller),
        targetIds: [...copyIds].flat(),
        record: toColumn(record),
        createdAt: app.now(),
      },
    });
  });
}

/** With a `targetId`, those that copied that target, or made or updated it as a copy. */
export async function listPromotions(caller: Caller, targetId: string | null, page: Page): Promise<Promotion[]> {
  requireScope(caller, "target:read", "run:read");
  const targetIds = targetId === null ? undefined : { has: (await findTarget(caller, targetId)).id };
  return caller.db.promotion.findMany(paged({ workspaceId: caller.workspaceId, targetIds }, "newestFirst", page));
}

export async function getPromotion(caller: Caller, id: string): Promise<Promotion> {
  requireScope(caller, "target:read", "run:read");
  const { db, workspaceId } = caller;
  return found("promotion", id, () => db.promotion.findFirst({ where: { id, workspaceId } }));
}

function blocked({ target, to, blockers }: PromotionPreview): Refusal {
  const listed = blockers.slice(0, BLOCKERS_IN_MESSAGE).map(({ message }) => message);
  if (blockers.length > listed.length) listed.push(`(${blockers.length - listed.length} more)`);
  return new Refusal(
    "CONFLICT",
    `"${target.name}" cannot be promoted to "${to.name}". ${listed.join(" ")} Targets of high, critical or unclassified risk need current, passing tests.`,
  );
}

function named({ id, name }: Named): Named {
  return { id, name };
}
