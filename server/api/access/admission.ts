import { RateLimiterMemory } from "rate-limiter-flexible";
import type { App } from "../../domain/app.ts";
import { type Authenticate, authenticator } from "../../domain/workspaces/authenticate.ts";
import type { Caller } from "../../domain/workspaces/caller.ts";
import { Refusal } from "../../platform/core/errors.ts";

/** Authenticates a request, and counts it against its author's limit. */
export type Admit = Authenticate;

/** What an HTTP route behind admission finds in its context. */
export interface Admitted {
  Variables: { caller: Caller };
}

export class TooManyRequests extends Refusal {
  readonly retryAfterS: number;

  constructor(cause: string, waitMs: number) {
    const seconds = Math.ceil(waitMs / 1000);
    super(
      "RATE_LIMITED",
      `${cause} Try again in ${seconds > 60 ? `${Math.ceil(seconds / 60)} minutes` : `${seconds} s`}.`,
    );
    this.retryAfterS = seconds;
  }
}

/** Each process counts a token's requests by itself. */
export function admission(app: App, adminToken: string): Admit {
  const authenticate = authenticator(app, adminToken);
  const { requestsPerMinute } = app.settings;
  const limiter = new RateLimiterMemory({ points: requestsPerMinute, duration: 60 });
  return async (authorization, session) => {
    const caller = await authenticate(authorization, session);
    await limiter.consume(caller.authorId).catch(({ msBeforeNext }) => {
      throw new TooManyRequests(`A token can make ${requestsPerMinute} requests a minute.`, msBeforeNext);
    });
    return caller;
  };
}
