import { v7 as uuid, v5 as uuidFrom } from "uuid";
import { z } from "zod";
import { invalidInput } from "../../../platform/core/errors.ts";
import { name, parse, withDefault } from "../../../platform/core/input.ts";
import type { Run } from "../../../platform/db/client.ts";
import { suiteAsOwner } from "../../catalog/cases/owner.ts";
import { inList, validateCases } from "../../catalog/cases/validate.ts";
import type { Grading } from "../../catalog/content/grading.ts";
import { metricIssues } from "../../catalog/content/rules.ts";
import { type CatalogEntry, entryOf, loadCatalog } from "../../catalog/targets/catalog.ts";
import { define } from "../../catalog/targets/define.ts";
import { resolveTarget } from "../../catalog/targets/resolve.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { versionOf } from "../../catalog/targets/versions.ts";
import { DEFAULT_CONCURRENCY } from "../../models/input.ts";
import { type PinnedModel, pinModel, sealCredentials, withoutLaterDefaults } from "../../models/pin.ts";
import { createRun } from "../../results/runs/create.ts";
import { type Plan, selectionOf } from "../../results/runs/plan.ts";
import { givenCases } from "../../results/runs/sources.ts";
import { runCasesOf, runOptionsInput } from "../../results/runs/start.ts";
import {
  type Caller,
  type LockedCaller,
  requireScope,
  withExclusiveLock,
  withSharedLock,
} from "../../workspaces/caller.ts";
import { assemble, at, type Destination } from "./assemble.ts";
import { type Publication, publish } from "./publish.ts";
import { namedProject } from "./references.ts";
import { type SuiteFile, suiteFileInput } from "./schema.ts";
import { fileWarnings } from "./warnings.ts";

const optionsInput = runOptionsInput.omit({ versionId: true }).extend({
  revision: withDefault(name.nullable(), null),
  publish: withDefault(z.boolean(), false),
});

type Options = z.output<typeof optionsInput> & Pick<Plan, "warnings">;

export interface FileRun {
  run: Run;
  publication: Publication | null;
}

/**
 * Accepts a run of a file's own models, target and cases. Unless the file is also published, the run is all that is
 * stored. A published file runs as its suite, and so is evidence for it, except while a version of it is not live.
 */
export async function runSuiteFile(caller: Caller, input: unknown, given: unknown): Promise<FileRun> {
  requireScope(caller, "run:write");
  const file = parse(suiteFileInput, input);
  const options = { ...parse(optionsInput, given), warnings: fileWarnings(input, file) };
  if (!options.publish)
    return { run: await withSharedLock(caller, (caller) => runUnpublished(caller, file, options)), publication: null };
  return withExclusiveLock(caller, async (caller) => {
    const publication = await publish(caller, file, options.revision);
    const isLive = publication.targets.every(({ target, version }) => target.liveVersionId === version.id);
    const run = isLive
      ? await runCasesOf(caller, suiteAsOwner(publication.suite), { ...options, trigger: "FILE" })
      : await runUnpublished(caller, file, options);
    return { run, publication };
  });
}

async function runUnpublished(caller: LockedCaller, file: SuiteFile, options: Options): Promise<Run> {
  const { app, db, workspaceId } = caller;
  const { labels, cache, tags, revision } = options;
  const issues = metricIssues(app.metrics, file.metrics);
  if (issues.length > 0) throw invalidInput(issues);

  const own = scratchSpace(caller, file);
  const assembly = await assemble(caller, file, await namedProject(caller, file.project), own);
  const targetId = await assembly.placeTarget();
  const { entry, links } = own.targets.has(targetId)
    ? { entry: own.targets.get(targetId) as CatalogEntry, links: {} }
    : await liveTarget(caller, targetId, revision);
  const catalog = await loadCatalog(db, workspaceId, [entry, ...own.targets.values()]);
  const stored = await db.model.findMany({ where: { workspaceId } });
  const models = new Map([...stored.map((model) => [model.id, pinModel(model)] as const), ...own.models]);
  const targets = new Map([...catalog.targets, ...own.targets]);
  const resolve = async () => resolveTarget({ targets, models }, { ...entry, revision: revision ?? entry.revision });

  const grading: Grading = { rubricType: "COMPOSITE", metrics: file.metrics };
  const rules = { metrics: app.metrics, grading, judgeIds: new Set(models.keys()), pathOf: inList };
  const cases = await validateCases(assembly.cases, rules);
  const trials = options.trials ?? file.trials;
  return createRun(caller, {
    name: file.name,
    trigger: "FILE",
    labels,
    trials,
    cache,
    grading,
    passThreshold: file.passThreshold,
    selection: selectionOf(tags),
    warnings: options.warnings,
    links,
    pinned: await at("target", resolve()),
    cases: givenCases(cases, { tags }, trials),
    judge: models.get(assembly.judgeId ?? "") ?? null,
    givenModels: [...own.models.values()],
  });
}

async function liveTarget(caller: Caller, id: string, revision: string | null) {
  const target = await findTarget(caller, id);
  const version = await versionOf(caller, target);
  const isAsStored = revision === null || revision === version.revision;
  return { entry: entryOf(target, version), links: { targetId: id, versionId: isAsStored ? version.id : null } };
}

interface ScratchSpace extends Destination {
  models: Map<string, PinnedModel>;
  targets: Map<string, CatalogEntry>;
}

/** Ids come from the settings, so runs of the same file share each model's and each URL's limit on concurrency. */
function scratchSpace(caller: Caller, file: SuiteFile): ScratchSpace {
  const { app, workspaceId } = caller;
  const models = new Map<string, PinnedModel>();
  const targets = new Map<string, CatalogEntry>();
  const idOf = (identity: unknown) => {
    const withoutSecrets = (key: string, value: unknown) => (key === "secrets" ? undefined : value);
    return uuidFrom(JSON.stringify([workspaceId, file.name, identity], withoutSecrets), uuidFrom.URL);
  };
  const member = async (_field: string, id: string) => (targets.get(id) ?? (await findTarget(caller, id))).name;

  return {
    models,
    targets,
    async model({ apiKey, headers, entra, concurrency, ...rest }) {
      const settings = { ...rest, concurrency: concurrency ?? DEFAULT_CONCURRENCY };
      const id = idOf(withoutLaterDefaults(settings));
      models.set(id, {
        settings: { id, ...settings },
        secrets: sealCredentials(app.vault, { apiKey, headers, entra }),
      });
      return id;
    },
    async target({ name, kind, fields }) {
      const definition = await define(kind, fields, { app, base: null, member, model: async () => {} });
      // The same file on another branch is other code, so no two runs share an agent in code.
      const id = definition.type === "codeAgent" ? uuid() : idOf([name, definition]);
      targets.set(id, { id, name, revision: null, definition });
      return id;
    },
  };
}
