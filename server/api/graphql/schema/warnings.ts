import { savedCaseWarnings } from "../../../domain/catalog/cases/warnings.ts";
import { warningsOf } from "../../../domain/results/runs/results.ts";
import { runWarnings } from "../../../domain/results/runs/run-warnings.ts";
import type { RunWarning as RunWarningValue } from "../../../domain/results/runs/warnings.ts";
import { WARNING_CODES, type Warning as WarningValue } from "../../../platform/core/warning.ts";
import { inBatches } from "../batch.ts";
import { builder, enumType, type ObjectType } from "../builder.ts";
import { CaseRun } from "./case-runs.ts";
import { TestCase } from "./cases.ts";
import { Run } from "./runs.ts";

const WarningCode = enumType("WarningCode", "What a warning is about. Releases may add codes.", WARNING_CODES);

export const Warning: ObjectType<WarningValue> = builder.objectRef<WarningValue>("Warning").implement({
  description: "A reason why a result may mean less than it seems to. It changes no verdict.",
  fields: (t) => ({
    code: t.expose("code", { type: WarningCode, description: "The kind of warning." }),
    message: t.exposeString("message", { description: "What is amiss, and what to do about it." }),
  }),
});

export const RunWarning: ObjectType<RunWarningValue> = builder.objectRef<RunWarningValue>("RunWarning").implement({
  description: "A warning, told once for all the cases that it concerns.",
  fields: (t) => ({
    code: t.expose("code", { type: WarningCode, description: "The kind of warning." }),
    message: t.exposeString("message", { description: "What is amiss, and what to do about it." }),
    caseCount: t.exposeInt("caseCount", { description: "How many cases. Zero when it is about the run as a whole." }),
    caseKeys: t.exposeStringList("caseKeys", { description: "The keys of up to five of them." }),
  }),
});

export const ABOUT_FLAGS =
  "Where the evidence was scored by another version of a metric, or left an expectation out. It still counts.";

const ofSavedCase = inBatches(savedCaseWarnings);

builder.objectField(TestCase, "warnings", (t) =>
  t.field({
    type: [Warning],
    description: "What it asks for and will not get, with today's suite and its target's live version.",
    resolve: (testCase, _, context) => ofSavedCase(context, testCase),
  }),
);

builder.objectField(CaseRun, "warnings", (t) =>
  t.field({ type: [Warning], description: "What it raised. Empty until it has ended.", resolve: warningsOf }),
);

builder.objectField(Run, "warnings", (t) =>
  t.field({
    type: [RunWarning],
    description: "Its warnings. Until it has ended, only those that its settings and its first cases give.",
    resolve: (run, _, { caller }) => runWarnings(caller.db, run),
  }),
);
