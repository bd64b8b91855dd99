import { Fault } from "../../platform/core/fault.ts";
import type { ModelSettings } from "../providers/types.ts";
import type { Answer, Endpoint, GenerationContext, Member, Prompt } from "./types.ts";

/** An answer in the making. It is written as things happen, so a fault loses nothing that came before it. */
export type Trail = Omit<Answer, "output" | "latencyMs">;

/** Where one agent, team or step stands within a case run. */
export interface Frame {
  context: GenerationContext;
  trail: Trail;
  speaker: string;
  /** The way down from the target to this call. Empty for the target itself. */
  place: number[];
  /** For a member that has no model of its own. */
  leaderModel: ModelSettings | null;
  /** Whether an error status from a URL is a result here, and not a fault. */
  statusIsResult: boolean;
  /** The same for a web page or a bare error with a successful status. */
  takesAnyBody: boolean;
  /** Shared by the whole tree. */
  delegations: { made: number; most: number };
  /** Gets the answer of an agent or a team. Rejects with a `Fault`, or with the reason of an abort. */
  ask(target: Member, prompt: Prompt, frame: Frame): Promise<string>;
  /** The same for a URL. */
  call(endpoint: Endpoint, prompt: Prompt, frame: Frame): Promise<string>;
}

/** The error, saying which member or step it came from if it is a fault. */
export function blamed(error: unknown, part: string): unknown {
  return error instanceof Fault ? new Fault(error.code, `${part}: ${error.message}`) : error;
}
