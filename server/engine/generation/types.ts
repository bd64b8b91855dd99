import type { FaultInfo } from "../../platform/core/fault.ts";
import type { Json, JsonObject } from "../../platform/core/json.ts";
import type { TimeLimit } from "../../platform/core/time-limit.ts";
import type { Usage } from "../../platform/core/usage.ts";
import type { Warning } from "../../platform/core/warning.ts";
import type { ToolCall } from "../judging/plugin.ts";
import type { TranscriptEntry } from "../judging/transcript.ts";
import type { MetricChoice, Score } from "../judging/types.ts";
import type { Chat, Credentials, ModelSettings, ToolDefinition } from "../providers/types.ts";
import type { Conversation } from "./conversation.ts";
import type { HistoryMessage } from "./history.ts";

export type { TranscriptEntry };

/** How to call an agent or a workflow step behind a URL. Paths are dotted, such as `choices.0.message.content`. */
export interface Endpoint {
  /** Calls with the same id share slots and credentials. */
  id: string;
  url: string;
  method: "POST" | "PUT" | "PATCH" | "GET";
  /** Strings such as `"{{input}}"` stand for JSON values. Null sends `{"input": "..."}`. */
  bodyTemplate: Json;
  /** Null takes the whole reply as the answer. */
  outputPath: string | null;
  /** Null leaves the tool calls unknown. */
  toolCallsPath: string | null;
  retrievedContextPath: string | null;
  /** Null leaves the tokens and the cost unknown. */
  usagePath: string | null;
  concurrency: number;
  /** Whether a call that may already have arrived can be made again. */
  safeToRepeat: boolean;
}

interface Resolved {
  name: string;
  revision: string | null;
  /** A template for what is sent in place of a case's input. Only a variant of an experiment has one. */
  prompt?: string;
}

export interface ModelAgent extends Resolved {
  type: "modelAgent";
  instructions: string | null;
  model: ModelSettings | null;
  tools: ToolDefinition[];
  maxSteps: number;
}

export interface HttpAgent extends Resolved {
  type: "httpAgent";
  endpoint: Endpoint;
}

/** What a server knows of an agent that a runner serves. Nothing executes any of it. */
export interface CodeDescription {
  kind: "MODULE" | "COMMAND" | "URL";
  /** For people to read. */
  source: string;
  allowTools: string[];
  guard: boolean;
  model: string | null;
  /** Of the other settings in its file that decide what it does. */
  settingsDigest: string | null;
  concurrency: number;
  /** Whether a call that a lost runner may have begun can be made again. */
  safeToRepeat: boolean;
}

export interface CodeAgent extends Resolved {
  type: "codeAgent";
  /** That of the stored target, or one made up for a single run. */
  id: string;
  code: CodeDescription;
}

export type TeamMode = "COORDINATE" | "ROUTE" | "BROADCAST";

export interface Team extends Resolved {
  type: "team";
  mode: TeamMode;
  instructions: string | null;
  model: ModelSettings | null;
  /** The leader knows members by `role` alone, so renaming one cannot change what the team does. */
  members: { role: string; target: Member }[];
  maxSteps: number;
}

export type Member = ModelAgent | HttpAgent | CodeAgent | Team;

export type Step = { name: string } & (
  | { type: "target"; target: Member }
  | { type: "http"; endpoint: Endpoint }
  | { type: "test"; metrics: MetricChoice[]; expectedOutput: string | null; rubric: string | null }
);

export type TestStep = Extract<Step, { type: "test" }>;

export interface Workflow extends Resolved {
  type: "workflow";
  steps: Step[];
}

/** A target with every member, step and model filled in. It holds no secret. */
export type ResolvedTarget = Member | Workflow;

/** What some calls of a tool are answered with. */
export interface ToolMock {
  tool: string;
  /** Arguments that a call must have. */
  when: JsonObject;
  result: Json;
  error: string | null;
  /** Null means any number of calls. */
  times: number | null;
  required: boolean;
}

/** The part of a test case that a target may see. */
export interface Prompt {
  input: string;
  history: HistoryMessage[];
  variables: JsonObject;
  /** Canned results, by tool name. */
  toolResults: JsonObject;
  /** Each with the number of calls that it has answered so far. Members and steps share the counts. */
  toolMocks?: (Omit<ToolMock, "required"> & { uses: number })[];
  /** Counts a conversation's turns from 1. */
  turn?: number;
}

export interface StepResult {
  name: string;
  kind: "AGENT" | "TEAM" | "HTTP" | "TEST";
  status: "PASSED" | "FAILED" | "ERRORED";
  input: string;
  output: string | null;
  statusCode: number | null;
  latencyMs: number;
  /** Set in a conversation. */
  turn?: number;
}

/** What an agent in code printed during one call. */
export interface AgentLog {
  speaker: string;
  text: string;
}

/** What a target did with a prompt, as far as it got. */
export interface Answer {
  /** Null when the target ended in a fault, and in a conversation that has not come to a proper end. */
  output: string | null;
  /** Null when unknown, which is not the same as none. */
  toolCalls: ToolCall[] | null;
  /** The names of the tools that an agent's own code was seen to offer its model. Null when no such traffic was seen. */
  offeredTools: string[] | null;
  retrievedContext: string[] | null;
  statusCode: number | null;
  transcript: TranscriptEntry[];
  steps: StepResult[];
  /** The scores of a workflow's test steps. A workflow stops at the first test step that does not pass. */
  stepScores: Score[];
  /** The trace id in the `traceparent` of calls to URLs. */
  traceId: string | null;
  latencyMs: number;
  usage: Usage;
  warnings: Warning[];
  /** The tools that agents in code offered to their models. Null when no guard saw any request. */
  tools: ToolDefinition[] | null;
  logs: AgentLog[];
  /** Null for a case of one question. In a conversation, the fields above add up all its turns. */
  conversation: Conversation | null;
}

/** Watches agents in code and behind URLs, which spend with keys of their own. Either step may reject with a `Fault`. */
export interface AgentMeter {
  /** Before the agent is called. */
  admit(limit: TimeLimit): Promise<void>;
  report(spent: { name: string; usage: Usage; isGuarded: boolean }, limit: TimeLimit): Promise<void>;
}

/** What `generate` needs from the outside, for one case run. */
export interface GenerationContext {
  /** The source of the `Idempotency-Key`, thread id and trace id, all stable across attempts. */
  caseRunId: string;
  limit: TimeLimit;
  chat: Chat;
  agentMeter?: AgentMeter;
  credentialsOf(endpointId: string): Credentials;
  /** Whether the case expects a status, which makes a 4xx or 5xx a result instead of a fault. */
  expectsStatus: boolean;
  /** The expected status, when no metric scores it. Any other error status could then pass on its body, so is a fault. */
  unscoredStatus: number | null;
  /** Whether the case says what the reply must be, so that a web page or a bare error cannot pass for want of faults. */
  describesReply: boolean;
  /** Awaited before each call that is not safe to repeat, so that a crash during it is known about afterwards. */
  beforeUnrepeatableCall(): Promise<void>;
  /** Scores a workflow's text so far. */
  scoreStep(step: TestStep, soFar: Answer & { output: string }): Promise<Score[]>;
}

export interface Generated {
  answer: Answer;
  fault: FaultInfo | null;
}
