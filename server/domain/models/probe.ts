import { probeJudge } from "../../engine/judging/probe.ts";
import { NO_RETRIES } from "../../engine/providers/retries.ts";
import { TimeLimit } from "../../platform/core/time-limit.ts";
import { type Caller, requireScope } from "../workspaces/caller.ts";
import { findModel } from "./models.ts";
import { openCredentials, pinModel } from "./pin.ts";

export type ModelTest = Awaited<ReturnType<typeof probeJudge>>;

/** Asks the model for a real verdict, which is the only proof that it can judge. */
export async function testModel(caller: Caller, id: string): Promise<ModelTest> {
  requireScope(caller, "model:write");
  const { metrics, chat, vault, settings } = caller.app;
  const model = pinModel(await findModel(caller, id));
  const payer = { workspaceId: caller.workspaceId, purpose: "CONNECTION_TEST" } as const;
  const session = { payer, credentialsOf: () => openCredentials(vault, model.secrets), retries: NO_RETRIES };
  const seconds = settings.judgingTimeoutS;
  const limit = new TimeLimit({ seconds, message: `The model gave no verdict within ${seconds} s.` });
  try {
    return await probeJudge(metrics, {
      limit,
      chat: chat.chatWith(session),
      embed: chat.embedWith(session),
      judgeModel: model.settings,
      cache: null,
    });
  } finally {
    limit.end();
  }
}
