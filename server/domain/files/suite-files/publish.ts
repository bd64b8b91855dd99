import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { invalidField } from "../../../platform/core/errors.ts";
import { parse } from "../../../platform/core/input.ts";
import { slugOf } from "../../../platform/core/slug.ts";
import type { Suite } from "../../../platform/db/client.ts";
import { type UpsertCounts, upsertTestCases } from "../../catalog/cases/write.ts";
import { createSuite, fieldsOfSuite, updateSuite } from "../../catalog/suites/write.ts";
import { versionInput } from "../../catalog/targets/input.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { type Caller, type ExclusiveCaller, requireScope, withExclusiveLock } from "../../workspaces/caller.ts";
import { type Assembly, assemble } from "./assemble.ts";
import { publishModel } from "./publish-model.ts";
import { type PublishedTarget, publishRevision, publishTarget } from "./publish-target.ts";
import { namedProject } from "./references.ts";
import { type SuiteFile, suiteFileInput } from "./schema.ts";
import { isExperiment } from "./variants.ts";

export interface Publication {
  suite: Suite;
  /** Whether anything at all was stored. */
  changed: boolean;
  cases: UpsertCounts;
  /** Those that the file defines or gives a revision, members first. */
  targets: PublishedTarget[];
}

const optionsInput = z.strictObject({ revision: versionInput.shape.revision });

/** Makes a file's models, target, policy and cases the workspace's, all or nothing. Done again, it changes nothing. */
export async function publishSuiteFile(caller: Caller, input: unknown, options: unknown): Promise<Publication> {
  requireScope(caller, "eval_suite:write");
  const file = parse(suiteFileInput, input);
  const { revision } = parse(optionsInput, options);
  return withExclusiveLock(caller, (caller) => publish(caller, file, revision));
}

export async function publish(caller: ExclusiveCaller, file: SuiteFile, revision: string | null): Promise<Publication> {
  requireScope(caller, "eval_suite:write");
  if (isExperiment(file)) {
    const message = "An experiment cannot be published. Write the variant that you choose as the file's target.";
    throw invalidField(file.matrix ? "matrix" : "variants", message);
  }
  const project = await namedProject(caller, file.project);
  const targets: PublishedTarget[] = [];
  let modelsChanged = false;
  const assembly = await assemble(caller, file, project, {
    async model(fields) {
      const { id, changed } = await publishModel(caller, fields);
      modelsChanged ||= changed;
      return id;
    },
    async target(draft) {
      // A runner is matched to each agent in code by that agent's own revision, wherever in the target it is.
      const isRevised = draft.isRoot || Boolean(draft.fields.code);
      const published = await publishTarget(caller, project, draft, isRevised ? revision : null);
      targets.push(published);
      return published.target.id;
    },
  });

  // The policy and the cases come first, so that a canary holds the new version against them.
  const policy = await publishPolicy(caller, file, assembly);
  const targetId = await assembly.placeTarget();
  if (file.target.use && revision)
    targets.push(await publishRevision(caller, await findTarget(caller, targetId), revision));
  const retargeted = policy.suite.targetId !== targetId;
  const suite = retargeted ? await updateSuite(caller, policy.suite.id, { targetId }) : policy.suite;

  const { created, updated, deleted } = policy.cases;
  const changes = [modelsChanged, policy.changed, retargeted, created, updated, deleted];
  return {
    suite,
    cases: policy.cases,
    targets,
    changed: changes.some(Boolean) || targets.some(({ changed }) => changed),
  };
}

/** The schedule and the canary are no part of a file, and stay as they are. So does a cap that the file leaves out. */
async function publishPolicy(
  caller: Caller,
  file: SuiteFile,
  assembly: Assembly,
): Promise<Omit<Publication, "targets">> {
  const { name, description, metrics, passThreshold, trials, maxCost } = file;
  const slug = file.slug ?? (slugOf(name) || "suite");
  const judgeModelId = assembly.judgeId;
  const policy = {
    name,
    slug,
    description,
    rubricType: "COMPOSITE",
    metrics,
    judgeModelId,
    passThreshold,
    trials,
    ...(maxCost && { maxCost }),
  };
  const before = await caller.db.suite.findFirst({ where: { workspaceId: caller.workspaceId, slug } });
  const changed = !before || !isDeepStrictEqual(fieldsOfSuite(before), { ...fieldsOfSuite(before), ...policy });

  let suite = before ?? (await createSuite(caller, policy));
  let cases: UpsertCounts = { created: 0, updated: 0, unchanged: 0, deleted: 0 };
  const replaceCases = async (caller: Caller) => {
    cases = await upsertTestCases(caller, { suiteId: suite.id }, assembly.cases, { deleteOthers: true });
  };
  if (before && changed) suite = await updateSuite(caller, suite.id, policy, replaceCases);
  else await replaceCases(caller);
  return { suite, changed, cases };
}
