import { z } from "zod";
import { invalidInput } from "../../../platform/core/errors.ts";
import { name, parse, withDefault } from "../../../platform/core/input.ts";
import type { Experiment, Run } from "../../../platform/db/client.ts";
import { suiteAsOwner } from "../../catalog/cases/owner.ts";
import { inList, validateCases } from "../../catalog/cases/validate.ts";
import type { Grading } from "../../catalog/content/grading.ts";
import { metricIssues } from "../../catalog/content/rules.ts";
import { createExperiment, type NewVariant, type SharedRun } from "../../results/experiments/create.ts";
import { type VariantWithRun, variantsOf } from "../../results/experiments/experiments.ts";
import { createRun } from "../../results/runs/create.ts";
import { capOf } from "../../results/runs/max-cost.ts";
import type { Plan } from "../../results/runs/plan.ts";
import { givenCases } from "../../results/runs/sources.ts";
import { runCasesOf, runOptionsInput } from "../../results/runs/start.ts";
import {
  type Caller,
  type LockedCaller,
  requireScope,
  withExclusiveLock,
  withSharedLock,
} from "../../workspaces/caller.ts";
import { environmentModel } from "./assemble.ts";
import { type Publication, publish } from "./publish.ts";
import { chooseCases } from "./sample.ts";
import { type SuiteFile, suiteFileInput } from "./schema.ts";
import { openUnpublished, type Unpublished } from "./unpublished.ts";
import { isExperiment, placedInFile, variantsIn } from "./variants.ts";
import { fileWarnings } from "./warnings.ts";

const optionsInput = runOptionsInput.omit({ versionId: true }).extend({
  revision: withDefault(name.nullable(), null),
  limit: withDefault(z.int().min(1).nullable(), null),
  publish: withDefault(z.boolean(), false),
});

type Options = z.output<typeof optionsInput> & Pick<Plan, "warnings">;

export interface FileRun {
  /** Of an experiment, the first variant's. */
  run: Run;
  publication: Publication | null;
  experiment: Experiment | null;
}

/**
 * Accepts a run of a file's own models, target and cases. Unless the file is also published, the run is all that is
 * stored. A published file runs as its suite, and so is evidence for it, except while a version of it is not live, and
 * for a sample.
 */
export async function runSuiteFile(caller: Caller, input: unknown, given: unknown): Promise<FileRun> {
  requireScope(caller, "run:write");
  const file = parse(suiteFileInput, input);
  const options = { ...parse(optionsInput, given), warnings: fileWarnings(input, file) };
  if (!options.publish) {
    return withSharedLock(caller, async (caller) =>
      isExperiment(file)
        ? runExperiment(caller, file, options)
        : { run: await runUnpublished(caller, file, options), publication: null, experiment: null },
    );
  }
  return withExclusiveLock(caller, async (caller) => {
    const publication = await publish(caller, file, options.revision);
    const isLive = publication.targets.every(({ target, version }) => target.liveVersionId === version.id);
    const run =
      isLive && options.limit === null
        ? await runCasesOf(caller, suiteAsOwner(publication.suite), { ...options, trigger: "FILE" })
        : await runUnpublished(caller, file, options);
    return { run, publication, experiment: null };
  });
}

async function runUnpublished(caller: LockedCaller, file: SuiteFile, options: Options): Promise<Run> {
  const opened = await openUnpublished(caller, file);
  const target = await opened.pin(options.revision);
  return createRun(caller, { ...(await runOfFile(caller, file, opened, options)), ...target });
}

async function runExperiment(caller: LockedCaller, file: SuiteFile, options: Options): Promise<FileRun> {
  const variants: NewVariant[] = [];
  for (const variant of variantsIn(file)) {
    const target = await openUnpublished(caller, { ...variant.file, cases: [] })
      .then((opened) => opened.pin(options.revision, variant.changes))
      .catch((error) => Promise.reject(placedInFile(variant, error)));
    variants.push(withPrompt({ name: variant.name, ...target }, variant.prompt));
  }
  const opened = await openUnpublished(caller, file);
  const shared = await runOfFile(caller, file, opened, options);
  const spareJudge = opened.ownModels[0] ?? opened.models.get((await environmentModel(caller)) ?? "");
  const judge = file.judge ? shared.judge : null;
  const experiment = await createExperiment(caller, { ...shared, judge }, variants, spareJudge);
  const [first] = await variantsOf(caller.db, experiment);
  return { run: (first as VariantWithRun).run, publication: null, experiment };
}

/** With a prompt of its own, a variant is no longer the stored version that it started from. */
function withPrompt(variant: NewVariant, prompt: string | null): NewVariant {
  if (prompt === null) return variant;
  const { pinned, links } = variant;
  return {
    ...variant,
    pinned: { ...pinned, target: { ...pinned.target, prompt } },
    links: { ...links, versionId: null },
  };
}

async function runOfFile({ app }: Caller, file: SuiteFile, opened: Unpublished, options: Options): Promise<SharedRun> {
  const { assembly, models, ownModels } = opened;
  const { labels, cache, tags } = options;
  const issues = metricIssues(app.metrics, file.metrics);
  if (issues.length > 0) throw invalidInput(issues);

  const grading: Grading = { rubricType: "COMPOSITE", metrics: file.metrics };
  const rules = { metrics: app.metrics, grading, judgeIds: new Set(models.keys()), pathOf: inList };
  const { cases, selection, warnings } = chooseCases(await validateCases(assembly.cases, rules), tags, options.limit);
  const trials = options.trials ?? file.trials;
  return {
    name: file.name,
    trigger: "FILE",
    labels,
    trials,
    cache,
    cap: capOf(options.maxCost ?? file.maxCost),
    grading,
    passThreshold: file.passThreshold,
    selection,
    warnings: [...warnings, ...options.warnings],
    cases: givenCases(cases, trials),
    judge: models.get(assembly.judgeId ?? "") ?? null,
    givenModels: ownModels,
  };
}
