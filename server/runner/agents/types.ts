import type { AgentCall, CallOutcome } from "../../engine/generation/agent-call.ts";
import type { Endpoint } from "../../engine/generation/types.ts";
import type { GuardOptions } from "../guard/types.ts";

/** What to execute. It comes from the runner's own file, and never from a server. */
export type AgentSpec = ProcessSpec | UrlSpec;

export interface ProcessSpec {
  name: string;
  /** A module is `FILE` or `FILE#FUNCTION`. */
  entry: { module: string } | { command: string[] };
  /** Where it runs, and what its paths are relative to. */
  folder: string;
  environment: NodeJS.ProcessEnv;
  guard: (Omit<GuardOptions, "environment"> & { probe: string }) | null;
}

export interface UrlSpec {
  name: string;
  endpoint: Endpoint;
  headers: Record<string, string>;
}

/** An agent that is ready for calls. */
export interface LocalAgent {
  /** Whatever the agent does, this resolves with an outcome. Aborting ends the agent's work at once. */
  answer(call: AgentCall, signal: AbortSignal): Promise<CallOutcome>;
  close(): Promise<void>;
}

/** One way of putting questions to an agent's code, one at a time. Its functions reject with a `Fault`. */
export interface Program {
  /** Resolves once it can be asked. */
  ready: Promise<void>;
  ask(input: string, context: object): Promise<Returned>;
  takeLog(): Promise<string>;
  isAlive(): boolean;
  stop(): Promise<void>;
}

/** What the code gave back: text, or any other value as JSON. */
export type Returned = { text: string } | { json: string };
