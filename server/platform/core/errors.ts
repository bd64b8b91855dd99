/** Why a request was refused. Each adapter has its own spelling of these: an HTTP status, `extensions.code`. */
export type RefusalCode =
  | "BAD_REQUEST"
  | "UNAUTHENTICATED"
  | "FORBIDDEN"
  | "NOT_FOUND"
  | "CONFLICT"
  | "TOO_LARGE"
  | "BAD_USER_INPUT"
  | "RATE_LIMITED"
  | "UNAVAILABLE";

/** One thing wrong with one input. `field` is a dotted path, such as `cases.3.metrics.0.threshold`. */
export interface FieldIssue {
  field: string;
  message: string;
}

/** A request that cannot be served, through no fault of the server's. The message is for the caller to read. */
export class Refusal extends Error {
  override name = "Refusal";

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly issues: FieldIssue[] = [],
  ) {
    super(message);
  }
}

/** A reason for a command not to go on, which its user can put right. It is printed as one line, with no stack. */
export class SetupError extends Error {
  override name = "SetupError";
}

const ISSUES_IN_MESSAGE = 5;
const USERS_IN_MESSAGE = 10;

/** Refuses input, naming the first few issues in the message and carrying all of them. */
export function invalidInput(issues: FieldIssue[]): Refusal {
  const named = issues
    .slice(0, ISSUES_IN_MESSAGE)
    .map(({ field, message }) => (field ? `${field}: ${message}` : message));
  if (issues.length > named.length) named.push(`(${issues.length - named.length} more)`);
  return new Refusal("BAD_USER_INPUT", named.join(" "), issues);
}

export function invalidField(field: string, message: string): Refusal {
  return invalidInput([{ field, message }]);
}

/** The one answer to an unknown id, a malformed id and another workspace's id. */
export function notFound(what: string): Refusal {
  return new Refusal("NOT_FOUND", `No such ${what} in this workspace.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Refuses to delete something, and names what uses it. */
export function inUse(what: string, users: string[]): Refusal {
  const more = users.length > USERS_IN_MESSAGE ? ` and ${users.length - USERS_IN_MESSAGE} more` : "";
  const named = users.slice(0, USERS_IN_MESSAGE).join(", ");
  return new Refusal("CONFLICT", `${what} is in use by ${named}${more}. Change or remove those first.`);
}

/** The same issues, as seen from the input that holds theirs at `path`. */
export function under(path: string, issues: FieldIssue[]): FieldIssue[] {
  return issues.map(({ field, message }) => ({ field: [path, field].filter(Boolean).join("."), message }));
}

/** Places what `work` refuses at `path` in the input. */
export function at<T>(path: string, work: Promise<T>): Promise<T> {
  return work.catch((error) => {
    if (!(error instanceof Refusal) || error.code !== "BAD_USER_INPUT") throw error;
    throw invalidInput(under(path, error.issues.length > 0 ? error.issues : [{ field: "", message: error.message }]));
  });
}
