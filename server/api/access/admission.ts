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
  constructor(
    perMinute: number,
    readonly retryAfterS: number,
  ) {
    super("RATE_LIMITED", `A token can make ${perMinute} requests a minute. Try again in ${retryAfterS} s.`);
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
      throw new TooManyRequests(requestsPerMinute, Math.ceil(msBeforeNext / 1000));
    });
    return caller;
  };
}
