import { z } from "zod";
import { invalidField, Refusal } from "../../../platform/core/errors.ts";
import { id, list, name, parse, withDefault } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import {
  type Run,
  type RunTrigger,
  referenced,
  type Suite,
  type Target,
  type TargetKind,
} from "../../../platform/db/client.ts";
import { findTestCase } from "../../catalog/cases/cases.ts";
import { findOwner, type Owner } from "../../catalog/cases/owner.ts";
import { suiteFingerprints } from "../../catalog/suites/fingerprint.ts";
import { entryOf } from "../../catalog/targets/catalog.ts";
import { pinTarget } from "../../catalog/targets/resolve.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { versionOf } from "../../catalog/targets/versions.ts";
import { findModel } from "../../models/models.ts";
import { pinModel } from "../../models/pin.ts";
import { amountInput } from "../../models/prices.ts";
import { type Caller, type LockedCaller, requireScope, withSharedLock } from "../../workspaces/caller.ts";
import { createRun, type NewRun } from "./create.ts";
import { capOf } from "./max-cost.ts";
import { type Plan, selectionOf } from "./plan.ts";
import { storedCases } from "./sources.ts";

export const labelsInput = z
  .record(name, z.string().max(LIMITS.nameLength))
  .refine((labels) => Object.keys(labels).length <= LIMITS.labels, `At most ${LIMITS.labels} labels fit on a run.`);

export const runOptionsInput = z.strictObject({
  /** Null runs the live version. */
  versionId: withDefault(id.nullable(), null),
  /** Null takes the suite's, or one. */
  trials: withDefault(z.int().min(1).max(LIMITS.trials).nullable(), null),
  cache: withDefault(z.boolean(), true),
  /** Null takes the suite's, if it has one. */
  maxCost: amountInput,
  labels: withDefault(labelsInput, {}),
  tags: list(name),
});

/** Exactly one of the ids. A `kind` insists on that kind of target. */
export interface RunSubject {
  testCaseId?: string | null;
  targetId?: string | null;
  suiteId?: string | null;
  kind?: TargetKind;
}

export interface RunRequest extends Partial<z.output<typeof runOptionsInput>> {
  trigger?: RunTrigger;
  /** Only these of the owner's cases. */
  caseIds?: string[];
  name?: string;
  warnings?: Plan["warnings"];
}

/** Accepts a run of one case, of a target's own cases or of a suite, and returns without waiting for it. */
export async function startRun(caller: Caller, subject: RunSubject, input: unknown): Promise<Run> {
  requireScope(caller, "run:write");
  const { testCaseId, targetId, suiteId } = subject;
  if ([testCaseId, targetId, suiteId].filter((given) => typeof given === "string").length !== 1) {
    throw invalidField("testCaseId", "Give exactly one of testCaseId, targetId and suiteId.");
  }
  const options = parse(runOptionsInput, input);
  return withSharedLock(caller, async (caller) => {
    if (typeof testCaseId !== "string") return runCasesOf(caller, await findOwner(caller, subject), options);
    const testCase = await findTestCase(caller, testCaseId);
    return runCasesOf(caller, await findOwner(caller, testCase), {
      ...options,
      caseIds: [testCase.id],
      name: testCase.name,
    });
  });
}

export async function runCasesOf(caller: LockedCaller, owner: Owner, request: RunRequest = {}): Promise<Run> {
  const { suite } = owner;
  const ofCases = await runOfCases(caller, owner, request);
  const target = owner.suite ? await targetOfSuite(caller, owner.suite) : owner.target;
  const version = await referenced("versionId", versionOf(caller, target, request.versionId));
  const isWholeSuite = suite && !request.caseIds && !request.tags?.length;
  return createRun(caller, {
    ...ofCases,
    pinned: await pinTarget(caller, entryOf(target, version)),
    links: {
      targetId: target.id,
      versionId: version.id,
      suiteId: suite?.id,
      suiteFingerprint: isWholeSuite ? (await suiteFingerprints(caller.db, [suite])).get(suite.id) : null,
    },
  });
}

/** All of a run of an owner's cases but its target. */
export async function runOfCases(caller: Caller, owner: Owner, request: RunRequest): Promise<Omit<NewRun, "pinned">> {
  const { suite, grading } = owner;
  if (suite?.archivedAt) throw new Refusal("CONFLICT", `The suite "${suite.name}" is archived. Restore it to run it.`);
  const { trigger = "MANUAL", cache = true, labels = {}, tags = [], caseIds, name = owner.name } = request;
  const trials = request.trials ?? suite?.trials ?? 1;
  return {
    name,
    trigger,
    labels,
    trials,
    cache,
    cap: capOf(request.maxCost ?? suite?.maxCost),
    grading,
    selection: selectionOf(tags, caseIds !== undefined),
    warnings: request.warnings,
    passThreshold: suite && !caseIds ? suite.passThreshold : 100,
    cases: storedCases(owner, { ids: caseIds, tags }, trials),
    judge: suite?.judgeModelId ? pinModel(await findModel(caller, suite.judgeModelId)) : null,
  };
}

function targetOfSuite(caller: Caller, suite: Suite): Promise<Target> {
  if (!suite.targetId) throw new Refusal("BAD_USER_INPUT", `The suite "${suite.name}" has no target. Give it one.`);
  return findTarget(caller, suite.targetId);
}
