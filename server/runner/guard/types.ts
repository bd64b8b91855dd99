import type { Prompt, TranscriptEntry } from "../../engine/generation/types.ts";
import type { ToolCall } from "../../engine/judging/plugin.ts";
import type { Credentials, ModelSettings, ToolDefinition } from "../../engine/providers/types.ts";
import type { FaultInfo } from "../../platform/core/fault.ts";
import type { Usage } from "../../platform/core/usage.ts";

/** The model that answers in place of the one that the agent asks for. */
export interface ModelSwap {
  /** Replaces `model` in each request for a reply. Embeddings keep their own. */
  model: string;
  /** Set when the suite file describes the model. Null keeps the provider and the key of the environment. */
  server: (Pick<ModelSettings, "baseUrl" | "api" | "query" | "parameters"> & Credentials) | null;
}

export interface GuardOptions {
  /** The tools that really run, as names in which `*` stands for any text. */
  allowTools: string[];
  /** What the agent would have been started with. It holds the providers' real addresses and keys. */
  environment: NodeJS.ProcessEnv;
  swap: ModelSwap | null;
  /** The models that the suite file describes, for their prices. The cost of any other model is unknown. */
  prices: Pick<ModelSettings, "model" | "inputPrice" | "cachedInputPrice" | "outputPrice">[];
}

/** Starts a proxy on a free loopback port, for one process. Rejects with a `SetupError` if the options are unusable. */
export type OpenGuard = (options: GuardOptions) => Promise<Guard>;

export interface Guard {
  /** The whole environment of the process: the one given, with the proxy's address and a placeholder for each key. */
  environment: NodeJS.ProcessEnv;
  /** Attributes all traffic to one case, until the session ends. Outside a session no model is asked for a reply. */
  begin(prompt: Prompt): GuardSession;
  /** Whether the agent has gone on working after a case. Such a process must not be given another. */
  hasLeftovers(): boolean;
  close(): Promise<void>;
}

export interface GuardSession {
  /** Aborts when the guard stops the case. The runner then ends the process, and `end` gives the fault. */
  signal: AbortSignal;
  /** Aborts the requests in flight, and says what was seen. It is called once, however the case ended. */
  end(): Traffic;
}

/** What passed between an agent and its models during one case. It holds no secret. */
export interface Traffic {
  /** In order, with the final reply and without the prompt and history. The server fills in who spoke. */
  transcript: Omit<TranscriptEntry, "speaker">[];
  /** `executed` is set on those that were passed on to the agent. */
  toolCalls: ToolCall[];
  /** The tools that the agent offered to its models, once each. */
  tools: ToolDefinition[];
  usage: Usage;
  /** The agent's requests for a reply, answered or not. Embeddings do not count: they prove nothing about tools. */
  modelCalls: number;
  /** Why the case can have no verdict, even if the agent went on to answer. */
  fault: FaultInfo | null;
}
