import { modelFingerprint } from "../../../engine/providers/fingerprint.ts";
import type { ModelSettings } from "../../../engine/providers/types.ts";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import { referenced, type Version } from "../../../platform/db/client.ts";
import { entryOf } from "../../catalog/targets/catalog.ts";
import { targetFingerprint } from "../../catalog/targets/fingerprint.ts";
import { pinTarget } from "../../catalog/targets/resolve.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { versionOf } from "../../catalog/targets/versions.ts";
import { findVariant } from "../../results/experiments/experiments.ts";
import { planOf } from "../../results/runs/plan.ts";
import { type Caller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { updateTarget } from "./edit.ts";

/**
 * Stores what a variant ran as a draft of its own target, or of the one named. A variant that was a stored version
 * gives that version. Nothing goes live, and the draft has no evidence until it is run.
 */
export async function draftVariant(caller: Caller, variantId: string, targetId: string | null): Promise<Version> {
  requireScope(caller, "target:write", "run:read");
  return withExclusiveLock(caller, async (caller) => {
    const { name, run } = await findVariant(caller, variantId);
    const wanted = targetId ?? run.targetId;
    if (!wanted) throw invalidField("targetId", "Required, since this variant came with a file's own target.");
    const target = await referenced("targetId", findTarget(caller, wanted));
    if (run.versionId && run.targetId === target.id) return versionOf(caller, target, run.versionId);

    const ran = planOf(run).target;
    if (ran.type !== "modelAgent" && ran.type !== "team") {
      throw new Refusal(
        "CONFLICT",
        "Only an agent on a model or a team can be drafted. Publish this one from its file.",
      );
    }
    if (ran.prompt !== undefined) throw new Refusal("CONFLICT", "A target cannot hold this variant's prompt.");
    const kind = ran.type === "team" ? "TEAM" : "AGENT";
    if (target.kind !== kind) throw invalidField("targetId", `Must be ${kind === "TEAM" ? "a team" : "an agent"}.`);
    const { instructions, maxSteps, revision } = ran;
    const own = ran.type === "team" ? { mode: ran.mode } : { tools: ran.tools, http: null, code: null };
    const modelId = ran.model && (await storedModelId(caller, ran.model));
    const fields = { ...own, instructions, modelId, maxSteps, revision, label: name, draft: true };
    await updateTarget(caller, kind, target.id, fields);

    const draft = await caller.db.version.findFirstOrThrow({
      where: { targetId: target.id },
      orderBy: { number: "desc" },
    });
    const pinned = await pinTarget(caller, entryOf(target, draft));
    if (targetFingerprint(pinned.target) !== run.targetFingerprint) {
      throw new Refusal("CONFLICT", `The members of "${target.name}" are not those that the variant ran with.`);
    }
    return draft;
  });
}

/** The very model if it is unchanged, or else any of the workspace's that answers as it did. */
async function storedModelId({ db, workspaceId }: Caller, ran: ModelSettings): Promise<string> {
  const where = { workspaceId, fingerprint: modelFingerprint(ran) };
  const alike = await db.model.findMany({ where, orderBy: { id: "asc" } });
  const model = alike.find(({ id }) => id === ran.id) ?? alike[0];
  if (model) return model.id;
  throw new Refusal(
    "CONFLICT",
    `No model of the workspace has the settings that "${ran.name}" ran with. Add one first.`,
  );
}
