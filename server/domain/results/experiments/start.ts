import { z } from "zod";
import { at, invalidField } from "../../../platform/core/errors.ts";
import { id, name, parse, text } from "../../../platform/core/input.ts";
import { type Experiment, referenced } from "../../../platform/db/client.ts";
import { findOwner, type Owner } from "../../catalog/cases/owner.ts";
import { pinTarget } from "../../catalog/targets/resolve.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { findVersion, versionOf } from "../../catalog/targets/versions.ts";
import { findModel } from "../../models/models.ts";
import { pinModel } from "../../models/pin.ts";
import { type Caller, requireScope, withSharedLock } from "../../workspaces/caller.ts";
import { runOfCases, runOptionsInput } from "../runs/start.ts";
import { createExperiment, type NewVariant } from "./create.ts";
import { variantList } from "./input.ts";
import { varied } from "./vary.ts";

const variantInput = z.strictObject({
  name,
  targetId: id.nullish(),
  versionId: id.nullish(),
  modelId: id.nullish(),
  instructions: text.nullish(),
});

const experimentInput = runOptionsInput.omit({ versionId: true }).extend({
  suiteId: id.nullish(),
  targetId: id.nullish(),
  name: name.nullish(),
  judgeModelId: id.nullish(),
  variants: variantList(variantInput),
});

/** Accepts an experiment on the cases of a suite or a target, and returns without waiting for it. */
export async function startExperiment(caller: Caller, input: unknown): Promise<Experiment> {
  requireScope(caller, "run:write", "target:read");
  const { suiteId, targetId, name, judgeModelId, variants, ...options } = parse(experimentInput, input);
  return withSharedLock(caller, async (caller) => {
    const owner = await findOwner(caller, { suiteId, targetId });
    const shared = await runOfCases(caller, owner, { ...options, name: name ?? undefined });
    if (judgeModelId) shared.judge = pinModel(await chosenModel(caller, "judgeModelId", judgeModelId));
    const pinned: NewVariant[] = [];
    for (const [index, variant] of variants.entries()) {
      pinned.push(await at(`variants.${index}`, pinVariant(caller, owner, variant)));
    }
    return createExperiment(caller, shared, pinned);
  });
}

async function pinVariant(caller: Caller, owner: Owner, variant: z.output<typeof variantInput>): Promise<NewVariant> {
  const { name, versionId, modelId, instructions } = variant;
  const named = versionId ? await referenced("versionId", findVersion(caller, versionId)) : null;
  const targetId = variant.targetId ?? named?.targetId ?? (owner.suite ? owner.suite.targetId : owner.id);
  if (!targetId) throw invalidField("targetId", "Required, since the suite has no target.");
  const target = await referenced("targetId", findTarget(caller, targetId));
  const version = await referenced("versionId", versionOf(caller, target, versionId));
  const { entry, links } = await varied(caller, target, version, {
    modelId: modelId ? (await chosenModel(caller, "modelId", modelId)).id : undefined,
    instructions: instructions ?? undefined,
  });
  return { name, links, pinned: await pinTarget(caller, entry) };
}

function chosenModel(caller: Caller, field: string, id: string): ReturnType<typeof findModel> {
  requireScope(caller, "model:read");
  return referenced(field, findModel(caller, id));
}
