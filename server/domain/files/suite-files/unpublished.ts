import { v7 as uuid, v5 as uuidFrom } from "uuid";
import { at, invalidField } from "../../../platform/core/errors.ts";
import { type CatalogEntry, loadCatalog } from "../../catalog/targets/catalog.ts";
import { define } from "../../catalog/targets/define.ts";
import { resolveTarget } from "../../catalog/targets/resolve.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { versionOf } from "../../catalog/targets/versions.ts";
import { DEFAULT_CONCURRENCY } from "../../models/input.ts";
import { type PinnedModel, pinGivenModel, pinModel } from "../../models/pin.ts";
import type { NewVariant } from "../../results/experiments/create.ts";
import { varied } from "../../results/experiments/vary.ts";
import type { Caller } from "../../workspaces/caller.ts";
import { type Assembly, assemble, type Destination } from "./assemble.ts";
import { namedProject } from "./references.ts";
import type { SuiteFile } from "./schema.ts";
import type { FileVariant } from "./variants.ts";

/** A file's models and target, put together for a run and stored nowhere. */
export interface Unpublished {
  assembly: Assembly;
  /** The workspace's and the file's own, by id. */
  models: Map<string, PinnedModel>;
  ownModels: PinnedModel[];
  /** `changes` are laid over an existing target. */
  pin(revision: string | null, changes?: FileVariant["changes"]): Promise<Omit<NewVariant, "name">>;
}

export async function openUnpublished(caller: Caller, file: SuiteFile): Promise<Unpublished> {
  const { db, workspaceId } = caller;
  const own = scratchSpace(caller, file);
  const assembly = await assemble(caller, file, await namedProject(caller, file.project), own);
  const stored = await db.model.findMany({ where: { workspaceId } });
  const models = new Map([...stored.map((model) => [model.id, pinModel(model)] as const), ...own.models]);

  async function existing(id: string, { version: number, model, ...changes }: FileVariant["changes"]) {
    const target = await findTarget(caller, id);
    const version = number
      ? await db.version.findFirst({ where: { targetId: id, number } })
      : await versionOf(caller, target);
    if (!version) throw invalidField("target.version", `"${target.name}" has no version ${number}.`);
    const modelId = model && (await assembly.modelId("target.model", model));
    return at("target", varied(caller, target, version, { ...changes, modelId }));
  }

  async function pin(given: string | null, changes: FileVariant["changes"] = {}): ReturnType<Unpublished["pin"]> {
    const targetId = await assembly.placeTarget();
    const ownEntry = own.targets.get(targetId);
    const { entry, links } = ownEntry ? { entry: ownEntry, links: {} } : await existing(targetId, changes);
    const revision = changes.version ? entry.revision : (given ?? entry.revision);
    const catalog = await loadCatalog(db, workspaceId, [entry, ...own.targets.values()]);
    const targets = new Map([...catalog.targets, ...own.targets]);
    const resolve = async () => resolveTarget({ targets, models }, { ...entry, revision });
    return {
      pinned: await at("target", resolve()),
      links: revision === entry.revision ? links : { ...links, versionId: null },
    };
  }

  return { assembly, models, ownModels: [...own.models.values()], pin };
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
    async model(draft) {
      const model = pinGivenModel(app.vault, { ...draft, concurrency: draft.concurrency ?? DEFAULT_CONCURRENCY }, idOf);
      models.set(model.settings.id, model);
      return model.settings.id;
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
