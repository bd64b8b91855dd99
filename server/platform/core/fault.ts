/** Every way in which a case run or a score can end without a verdict, and what each means. */
export const FAULT_CODES = {
  NO_OUTPUT: "The target finished without an answer.",
  TIMEOUT: "A time limit was reached.",
  NO_MODEL: "The agent or team has no model to run on.",
  NO_JUDGE_MODEL: "A metric needs a judge, and no model is available to be one.",
  NOTHING_SCORED: "Every metric was skipped, so there is no evidence either way.",
  STEP_LIMIT: "The agent or team kept calling tools or delegating past its limit.",
  TRUNCATED: "A reply was cut off, by a token limit or a stream that ended early.",
  TOOL_CALL_AS_TEXT: "The model wrote a tool call into its answer, and its server did not take that for a call.",
  CONTENT_FILTERED: "The model's provider blocked the request or the reply.",
  CONTEXT_OVERFLOW: "The request does not fit in the model's context window.",
  MODEL_AUTH: "The model's server refused the key.",
  MODEL_QUOTA: "The model's account has run out of quota or credit.",
  BUDGET_EXCEEDED: "The model has spent its monthly budget, and was not called.",
  MAX_COST_REACHED: "The run or the monitor has reached its maximum cost, and started no more calls.",
  MODEL_RATE_LIMITED: "The model's server was still rate limiting after every retry.",
  MODEL_UNAVAILABLE: "The model's server could not be reached, or kept failing.",
  MODEL_REJECTED: "The model's server refused the request as invalid.",
  ENDPOINT_UNREACHABLE: "The agent's or step's URL could not be reached.",
  ENDPOINT_STATUS: "The agent's or step's URL answered with an error status that the case does not expect.",
  BAD_REPLY: "A reply was too large, or not in the shape that was configured.",
  ADDRESS_BLOCKED: "The URL resolves to an address that the server may not call.",
  OUTCOME_UNKNOWN: "A call that is not safe to repeat was cut short, and may or may not have taken effect.",
  AGENT_FAILED: "The agent's own code threw, exited or printed without end.",
  GUARD_STOPPED: "The guard stopped the agent, because going on might have run a tool that is not allowed.",
  USER_FAILED: "The simulated user's model failed, which says nothing about the target.",
  MOCK_UNUSED: "A tool mock that the case requires was never used, so the case proves nothing.",
  CONVERSATION_TOO_LONG: "A conversation grew too large to store.",
  JUDGE_REFUSED: "The judge declined to give a verdict.",
  JUDGE_UNUSABLE: "The judge gave no valid verdict, even when asked again.",
  MISSING_INPUT: "The metric needs something that the case or the answer lacks.",
  METRIC_FAILED: "The metric threw, hung, returned an invalid score or is no longer installed.",
  CANCELLED: "The run was cancelled.",
  INTERNAL: "Proofrun itself failed. The server's log has the details.",
} as const;

export type FaultCode = keyof typeof FAULT_CODES;

/** The faults of work that was left undone for lack of money. */
export const SPEND_FAULTS = ["BUDGET_EXCEEDED", "MAX_COST_REACHED"] as const satisfies FaultCode[];

export type SpendFault = (typeof SPEND_FAULTS)[number];

export function isSpendFault(code: string | null | undefined): code is SpendFault {
  return SPEND_FAULTS.some((each) => each === code);
}

/** A fault as it is stored and shown. */
export interface FaultInfo {
  code: FaultCode;
  message: string;
}

/** Ends a case run or a score as errored. The message says what happened and what to do, and holds no secret. */
export class Fault extends Error implements FaultInfo {
  override name = "Fault";

  constructor(
    readonly code: FaultCode,
    message: string,
  ) {
    super(message);
  }
}
