import { findObject } from "../../../engine/judging/reply.ts";
import type { ChatReply, ChatRequest } from "../../../engine/providers/types.ts";
import { Fault } from "../../../platform/core/fault.ts";
import type { Json } from "../../../platform/core/json.ts";
import { slugOf } from "../../../platform/core/slug.ts";
import { type DraftedCase, draftedCase } from "./drafted-case.ts";
import { type Kind, requestFor, type Subject, writtenCase } from "./question.ts";
import type { Section } from "./sections.ts";

export interface Commission {
  sections: Section[];
  subject: Subject;
  kinds: Kind[];
  count: number;
  model: string;
  ask(request: ChatRequest): Promise<ChatReply>;
}

export interface Drafts {
  cases: DraftedCase[];
  /** Why each case that was discarded was. */
  flaws: string[];
  /** What went wrong with whole replies. */
  failures: string[];
}

const CASES_PER_CALL = 6;
/** For each section, beyond those that a faultless model would need. */
const SPARE_CALLS = 2;

/** Spreads the cases evenly over the sections and the kinds, and asks again for those that had to be discarded. */
export async function draftCases(commission: Commission): Promise<Drafts> {
  const { sections, kinds, count } = commission;
  const wanted = sections.map((): Kind[] => []);
  for (let index = 0; index < count; index++) {
    wanted[Math.floor((index * sections.length) / count)]?.push(kinds[index % kinds.length] as Kind);
  }
  const inputs = new Set<string>();
  const all = await Promise.all(
    sections.map((section, at) => fromSection(section, wanted[at] ?? [], inputs, commission)),
  );
  return {
    cases: all.flatMap(({ cases }) => cases),
    flaws: all.flatMap(({ flaws }) => flaws),
    failures: all.flatMap(({ failures }) => failures),
  };
}

async function fromSection(
  section: Section,
  wanted: Kind[],
  inputs: Set<string>,
  commission: Commission,
): Promise<Drafts> {
  const { subject, model, ask } = commission;
  const drafts: Drafts = { cases: [], flaws: [], failures: [] };
  const owed = [...wanted];

  /** Null when the case is taken. */
  function flawOf(item: Json): string | null {
    const written = writtenCase.safeParse(item).data;
    if (!written) return "it is incomplete";
    if (!owed.includes(written.kind)) return "no more of its kind were wanted";
    const checked = draftedCase(written, section, subject, model);
    if (checked.flaw !== undefined) return checked.flaw;
    // Two injections may well share a harmless request.
    const gist = (written.input + written.plantedInstruction).split(/\s+/).map(slugOf).join(" ");
    if (inputs.has(gist)) return "it repeats another";
    inputs.add(gist);
    owed.splice(owed.indexOf(written.kind), 1);
    drafts.cases.push(checked.drafted);
    return null;
  }

  for (let calls = Math.ceil(owed.length / CASES_PER_CALL) + SPARE_CALLS; calls > 0 && owed.length > 0; calls--) {
    const written = drafts.cases.map(({ fields }) => fields.input);
    const reply = await ask(requestFor(section, subject, owed.slice(0, CASES_PER_CALL), written)).catch((error) => {
      if (!(error instanceof Fault)) throw error;
      drafts.failures.push(error.message);
    });
    // The client has tried again already.
    if (!reply) break;
    const { items, problem } = itemsIn(reply);
    if (problem) drafts.failures.push(`A reply of "${model}" was unusable, because ${problem}.`);
    drafts.flaws.push(...items.flatMap((item) => flawOf(item) ?? []));
  }
  return drafts;
}

function itemsIn({ content, refusal, truncated }: ChatReply): { items: Json[]; problem?: string } {
  if (refusal) return { items: [], problem: "it declined" };
  if (truncated) return { items: [], problem: "a token limit cut it off. Raise max_tokens in the model's parameters" };
  const found = findObject(content, "");
  if (found.problem !== undefined) return { items: [], problem: found.problem };
  const { cases } = found.value;
  return Array.isArray(cases) ? { items: cases } : { items: [], problem: "it holds no list of cases" };
}
