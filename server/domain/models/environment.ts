import { messageOf, Refusal, SetupError } from "../../platform/core/errors.ts";
import type { App } from "../app.ts";
import { adminCaller } from "../workspaces/authenticate.ts";
import { withExclusiveLock } from "../workspaces/caller.ts";
import { createModel, updateModel } from "./models.ts";

/** The model that the settings describe. */
export const ENVIRONMENT_MODEL_ID = "00000000-0000-7000-8000-000000000001";

/** Gives the default workspace the model of `PROOFRUN_MODEL`, or brings it in line with the settings. */
export async function syncEnvironmentModel(app: App): Promise<void> {
  const { defaultModel } = app.settings;
  if (!defaultModel) return;
  const fields = { name: defaultModel.model, ...defaultModel };
  await withExclusiveLock(adminCaller(app), async (caller) => {
    const id = ENVIRONMENT_MODEL_ID;
    if (await caller.db.model.count({ where: { id } })) await updateModel(caller, id, fields);
    else await createModel(caller, fields, id);
  }).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    throw new SetupError(
      `PROOFRUN_MODEL and the settings for its server, such as OPENAI_BASE_URL, make no valid model. ${error.message}`,
    );
  });
}

/** Stops a process with the wrong secret key from starting, since it would turn every run it touched into errors. */
export async function requireMatchingKey({ prisma, vault }: App): Promise<void> {
  const model = await prisma.model.findFirst({ where: { secrets: { not: null } }, orderBy: { updatedAt: "desc" } });
  try {
    if (model?.secrets) vault.open(model.secrets);
  } catch (error) {
    throw new SetupError(messageOf(error));
  }
}
