import { modelFingerprint } from "../../engine/providers/fingerprint.ts";
import { withoutConflict } from "../../platform/core/edit-token.ts";
import { inUse } from "../../platform/core/errors.ts";
import { parse, patched } from "../../platform/core/input.ts";
import { isSameUrl } from "../../platform/core/same-url.ts";
import type { Vault } from "../../platform/core/vault.ts";
import { found, type Model, type Prisma, toColumn } from "../../platform/db/client.ts";
import { announce } from "../../platform/db/events.ts";
import { type Page, paged } from "../../platform/db/page.ts";
import { audit, audited } from "../workspaces/audit.ts";
import { type Caller, requireScope, transaction, withExclusiveLock } from "../workspaces/caller.ts";
import { type ModelFields, modelInput } from "./input.ts";
import { limitsOf } from "./limits.ts";
import { openCredentials, pinModel, sealCredentials } from "./pin.ts";
import { requirePrices } from "./prices.ts";

export async function listModels(caller: Caller, page: Page): Promise<Model[]> {
  requireScope(caller, "model:read");
  return caller.db.model.findMany(paged({ workspaceId: caller.workspaceId }, "oldestFirst", page));
}

export async function getModel(caller: Caller, id: string): Promise<Model> {
  requireScope(caller, "model:read");
  return findModel(caller, id);
}

export function findModel({ db, workspaceId }: Caller, id: string): Promise<Model> {
  return found("model", id, () => db.model.findFirst({ where: { id, workspaceId } }));
}

export async function createModel(caller: Caller, input: unknown, id?: string): Promise<Model> {
  requireScope(caller, "model:write");
  const columns = columnsOf(caller.app.vault, parse(modelInput, input));
  const data = { id, workspaceId: caller.workspaceId, ...columns };
  return transaction(caller, async (caller) => audited(caller, "model", null, await caller.db.model.create({ data })));
}

/** Credentials go only to the URL that they were saved with, so changing the URL drops those not given again. */
export async function updateModel(caller: Caller, id: string, input: object): Promise<Model> {
  requireScope(caller, "model:write");
  const { vault } = caller.app;
  return withExclusiveLock(caller, async (caller) => {
    const model = await findModel(caller, id);
    const { settings, secrets } = pinModel(model);
    const { id: _, ...current } = settings;
    const changes = withoutConflict(editableOfModel(model), input);
    const sameUrl = changes.baseUrl === undefined || isSameUrl(String(changes.baseUrl), current.baseUrl);
    const keepsEntra = model.entraClientId !== null && changes.entra === undefined;
    const keepsSecrets = sameUrl && (changes.apiKey === undefined || changes.headers === undefined || keepsEntra);
    const credentials = openCredentials(vault, keepsSecrets ? secrets : null);
    const fields = parse(modelInput, patched({ ...current, ...limitsOf(model), ...credentials }, changes));
    await announce(caller.db, ["models:edited"]);
    return audited(
      caller,
      "model",
      model,
      await caller.db.model.update({ where: { id }, data: columnsOf(vault, fields) }),
    );
  });
}

/** What an edit can clash over. Credentials cannot be read, so new ones clash only with a move to another URL. */
export function editableOfModel(model: Model): object {
  const { settings } = pinModel(model);
  const destination = { for: settings.baseUrl };
  return { ...settings, ...limitsOf(model), apiKey: destination, headers: destination, entra: destination };
}

/** Runs under way are not disturbed: they hold their own copy of the model. */
export async function deleteModel(caller: Caller, id: string): Promise<void> {
  requireScope(caller, "model:write");
  await withExclusiveLock(caller, async (caller) => {
    const { db, workspaceId } = caller;
    const model = await findModel(caller, id);
    const targets = await db.target.findMany({ where: { workspaceId, liveVersion: { modelIds: { has: model.id } } } });
    const suites = await db.suite.findMany({ where: { workspaceId, judgeModelId: id } });
    const cases = await db.testCase.findMany({ where: { judgeModelId: id }, select: { name: true } });
    const played = await db.$queryRaw<{ name: string }[]>`
      select name from test_cases where workspace_id = ${workspaceId}::uuid and content -> 'user' ->> 'model' = ${model.id}`;
    const monitors = await db.monitor.findMany({ where: { judgeModelId: id }, select: { name: true } });
    const users = [
      ...targets.map(({ kind, name }) => `${kind.toLowerCase()} "${name}"`),
      ...suites.map(({ name }) => `suite "${name}"`),
      ...monitors.map(({ name }) => `monitor "${name}"`),
      ...[...cases, ...played].map(({ name }) => `test case "${name}"`),
    ];
    if (users.length > 0) throw inUse(`The model "${model.name}"`, users);
    await audit(caller, "model.deleted", await db.model.delete({ where: { id } }));
  });
}

function columnsOf(vault: Vault, fields: ModelFields): Omit<Prisma.ModelCreateManyInput, "workspaceId"> {
  const { apiKey, headers, entra, ...settings } = fields;
  if (fields.monthlyBudget !== null) requirePrices("monthlyBudget", [fields]);
  return {
    ...settings,
    parameters: toColumn(settings.parameters),
    secrets: sealCredentials(vault, { apiKey, headers, entra }),
    hasApiKey: apiKey !== null,
    entraClientId: entra?.clientId ?? null,
    headerNames: Object.keys(headers),
    fingerprint: modelFingerprint(settings),
  };
}
