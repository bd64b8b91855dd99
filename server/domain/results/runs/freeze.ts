import { z } from "zod";
import { Refusal } from "../../../platform/core/errors.ts";
import { id, name, parse } from "../../../platform/core/input.ts";
import { LIMITS } from "../../../platform/core/limits.ts";
import type { CaseRun, TestCase } from "../../../platform/db/client.ts";
import { findOwner } from "../../catalog/cases/owner.ts";
import { createTestCase } from "../../catalog/cases/write.ts";
import { type TestCaseFields, testCaseInput } from "../../catalog/content/input.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import type { Parts } from "./parts.ts";
import { readCaseRun } from "./read.ts";
import { findCaseRun } from "./runs.ts";

const SUFFIX = " (frozen)";

export const FROZEN_PARTS = ["content", "metadata", "answer.conversation"] as const;

const freezeInput = z.strictObject({ name: name.nullish(), targetId: id.nullish(), suiteId: id.nullish() });

/**
 * The case of a simulated conversation, with what its user said as scripted turns. The target's answers are not taken
 * for expected ones: the conversation is often frozen because they were wrong. Null unless a simulated user has spoken.
 */
export function frozenCase(caseRun: CaseRun & Parts<(typeof FROZEN_PARTS)[number]>): TestCaseFields | null {
  const { content, metadata } = caseRun;
  const turns = caseRun.answer?.conversation?.turns ?? [];
  if (!content.user || turns.length === 0 || !caseRun.finishedAt) return null;
  return parse(testCaseInput, {
    ...content,
    name: caseRun.name.slice(0, LIMITS.nameLength - SUFFIX.length).toWellFormed() + SUFFIX,
    tags: caseRun.tags,
    metadata,
    input: null,
    user: null,
    turns: turns.map(({ input }) => ({ input })),
  });
}

/** Adds the frozen case beside the one that was run, unless told where. The simulated case stays as it is. */
export async function freezeConversation(caller: Caller, caseRunId: string, input: unknown): Promise<TestCase> {
  requireScope(caller, "test_case:write", "run:read");
  const { name, ...chosen } = parse(freezeInput, input);
  const caseRun = await findCaseRun(caller, caseRunId);
  const named = chosen.targetId || chosen.suiteId ? await findOwner(caller, chosen) : null;
  const frozen = frozenCase(await readCaseRun(caller, caseRun, FROZEN_PARTS));
  if (!frozen) throw new Refusal("CONFLICT", "Only a finished conversation with a simulated user can be frozen.");

  const { db, workspaceId } = caller;
  const { testCaseId } = caseRun;
  const source = testCaseId ? await db.testCase.findFirst({ where: { id: testCaseId, workspaceId } }) : null;
  const owner = named?.ids ?? source;
  if (!owner) {
    throw new Refusal(
      "CONFLICT",
      "The case that was run is not a stored one. Name a suite or a target for the frozen case.",
    );
  }
  return createTestCase(caller, owner, { ...frozen, name: name ?? frozen.name, judgeModelId: source?.judgeModelId });
}
