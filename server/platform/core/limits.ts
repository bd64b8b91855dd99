const MIB = 1024 * 1024;

/** What the server accepts at most. docs/limits.md explains each one. */
export const LIMITS = {
  requestBytes: 64 * MIB,
  /** In base64, a file of this size still fits in a request. */
  importBytes: 45 * MIB,
  /** Of an export in a GraphQL reply, which is held in memory. A download is not. */
  exportBytes: 128 * MIB,
  downloadBytes: 1024 * MIB,
  replyBytes: 8 * MIB,
  /** Of what a runner returns for one call: the answer with its transcript. */
  outcomeLength: 16 * MIB,
  /** Of what is kept of a process's output, for one call. */
  logLength: 32 * 1024,
  nameLength: 200,
  urlLength: 2048,
  textLength: 1_000_000,
  jsonDepth: 64,
  jsonWidth: 100_000,
  listLength: 1000,
  casesPerRequest: 100_000,
  caseRunsPerRun: 1_000_000,
  trials: 100,
  variants: 20,
  /** Of a metric's label. */
  labelLength: 100,
  /** The characters of a conversation, with its tool calls and results, that a judge is given. */
  judgedTranscript: 1_000_000,
  metricsPerCase: 50,
  turns: 100,
  /** In characters, as it is stored. */
  conversationLength: 8_000_000,
  callsPerReply: 128,
  labels: 50,
  webhooks: 100,
  monitors: 100,
  spansPerTrace: 5000,
  tracesPerAction: 100,
  /** OTLP requests that one process has read and not yet stored. */
  waitingExports: 64,
  members: 50,
  steps: 50,
  nesting: 8,
  resolvedParts: 500,
  concurrency: 1024,
  defaultPageSize: 100,
  pageSize: 1000,
  /** A page of cases or results ends once it holds this much. */
  pageBytes: 16 * MIB,
  /** Of what one statement reads or writes of cases and results, unless a single one is larger. */
  batchBytes: 4 * MIB,
  waitSeconds: 240,
  queryTokens: 5000,
  queryDepth: 20,
  queryCost: 500_000,
  exportFields: 5,
  operationsPerSocket: 1000,
  socketMessageBytes: MIB,
} as const;
