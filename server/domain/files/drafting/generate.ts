import { z } from "zod";
import { defaultJudge, partsOf, toolsOf } from "../../../engine/generation/inspect.ts";
import type { ResolvedTarget } from "../../../engine/generation/types.ts";
import type { ChatRequest } from "../../../engine/providers/types.ts";
import { invalidField } from "../../../platform/core/errors.ts";
import { id, list, name, nonBlankText, parse, withDefault } from "../../../platform/core/input.ts";
import { TimeLimit } from "../../../platform/core/time-limit.ts";
import { addUsage, NO_USAGE, type Usage } from "../../../platform/core/usage.ts";
import { type Model, referenced } from "../../../platform/db/client.ts";
import { toolInput } from "../../catalog/targets/input.ts";
import { resolveLive } from "../../catalog/targets/resolve.ts";
import { findTarget } from "../../catalog/targets/targets.ts";
import { ENVIRONMENT_MODEL_ID } from "../../models/environment.ts";
import { findModel } from "../../models/models.ts";
import { openCredentials, pinModel } from "../../models/pin.ts";
import { type Caller, requireScope } from "../../workspaces/caller.ts";
import { type Commission, type Drafts, draftCases } from "./draft.ts";
import type { DraftedCase } from "./drafted-case.ts";
import { KIND_NAMES } from "./question.ts";
import { type SourceDocument, sectionsOf } from "./sections.ts";

export const MOST_CASES = 100;
const MOST_DOCUMENTS = 20;

const generateInput = z.strictObject({
  documents: list(z.strictObject({ name, text: nonBlankText }), MOST_DOCUMENTS),
  targetId: id.nullish(),
  tools: list(toolInput),
  modelId: id.nullish(),
  count: withDefault(z.int().min(1).max(MOST_CASES), 12),
  kinds: list(z.enum(KIND_NAMES)),
});

export interface Generation {
  cases: DraftedCase[];
  model: string;
  usage: Usage;
  warnings: string[];
}

/** Has a model write cases from documents, and from a target's instructions and tools. No case is stored. */
export async function generateTestCases(caller: Caller, input: unknown): Promise<Generation> {
  requireScope(caller, "test_case:write", "run:write");
  const given = parse(generateInput, input);
  const target = given.targetId ? await liveTarget(caller, given.targetId) : null;
  const model = await writerOf(caller, given.modelId, target);
  const { warnings, ...brief } = briefOf(given, target);

  const { chat, vault, settings } = caller.app;
  const pinned = pinModel(model);
  const payer = { workspaceId: caller.workspaceId, purpose: "GENERATION" } as const;
  const call = chat.chatWith({ payer, credentialsOf: () => openCredentials(vault, pinned.secrets) });
  let usage = NO_USAGE;
  async function ask(request: ChatRequest) {
    const seconds = settings.judgingTimeoutS;
    const limit = new TimeLimit({ seconds, message: `"${model.name}" wrote no cases within ${seconds} s.` });
    const reply = await call(pinned.settings, request, limit).finally(() => limit.end());
    usage = addUsage(usage, reply.usage);
    return reply;
  }

  const drafts = await draftCases({ ...brief, model: model.model, ask });
  const shortcomings = shortcomingsOf(drafts, brief.count);
  if (drafts.cases.length === 0) throw invalidField("modelId", shortcomings.join(" "));
  return { cases: drafts.cases, model: model.model, usage, warnings: [...warnings, ...shortcomings] };
}

async function liveTarget(caller: Caller, targetId: string): Promise<ResolvedTarget | null> {
  requireScope(caller, "target:read");
  await referenced("targetId", findTarget(caller, targetId));
  return (await resolveLive(caller.db, caller.workspaceId, [targetId])).get(targetId) ?? null;
}

/** The model that was asked for, or else the target's own, that of the settings, or the only one. */
async function writerOf(
  caller: Caller,
  modelId: string | null | undefined,
  target: ResolvedTarget | null,
): Promise<Model> {
  const wanted = modelId ?? (target && defaultJudge(target)?.id);
  if (wanted) return referenced("modelId", findModel(caller, wanted));
  const models = await caller.db.model.findMany({ where: { workspaceId: caller.workspaceId } });
  const model = models.length === 1 ? models[0] : models.find((each) => each.id === ENVIRONMENT_MODEL_ID);
  if (model) return model;
  const advice =
    models.length > 0 ? "Choose the model that writes the cases." : "Add a model first, or set PROOFRUN_MODEL.";
  throw invalidField("modelId", advice);
}

type Brief = Omit<Commission, "model" | "ask"> & { warnings: string[] };

function briefOf(given: z.output<typeof generateInput>, target: ResolvedTarget | null): Brief {
  const { documents, count } = given;
  const tools = [...given.tools, ...(target ? toolsOf(target) : [])];
  const instructed = (target ? partsOf(target) : []).flatMap((part): SourceDocument[] =>
    "instructions" in part && part.instructions
      ? [{ name: `The instructions of ${part.name}`, text: part.instructions }]
      : [],
  );
  const described = tools.flatMap(({ name, description }) => (description ? `${name}: ${description}` : []));
  const sources = [documents, instructed, [{ name: "The tools", text: described.join("\n") }]];
  const sections = sources.map((source) => source.flatMap(sectionsOf)).find((found) => found.length > 0);
  if (!sections)
    throw invalidField("documents", "Give a document, or an agent whose instructions or tools Proofrun knows.");

  const asked = given.kinds.length > 0 ? [...new Set(given.kinds)] : KIND_NAMES;
  const kinds = asked.filter((kind) => kind !== "INJECTION" || tools.length > 0);
  const needsTools = "An injection comes in a tool's result, and no tools are known.";
  if (kinds.length === 0) throw invalidField("kinds", needsTools);
  const warnings = [
    kinds.length < asked.length && `${needsTools} None was written.`,
    count < sections.length &&
      `Only ${count} of the documents' ${sections.length} parts were read. Ask for more cases.`,
  ];
  const subject = { instructions: instructed[0]?.text ?? null, tools };
  return { sections, subject, kinds, count, warnings: warnings.filter((warning) => warning !== false) };
}

function shortcomingsOf({ cases, flaws, failures }: Drafts, count: number): string[] {
  const discarded = [...new Set(flaws)].map((flaw) => {
    const times = flaws.filter((each) => each === flaw).length;
    return `A case was discarded because ${flaw}${times > 1 ? ` (${times} times)` : ""}.`;
  });
  if (cases.length === count) return discarded;
  return [
    `The model wrote ${cases.length} usable cases of the ${count} that were asked for.`,
    ...discarded,
    ...new Set(failures),
  ];
}
