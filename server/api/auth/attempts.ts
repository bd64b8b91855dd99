import { RateLimiterMemory } from "rate-limiter-flexible";
import type { LimitGuesses } from "../../domain/workspaces/people/password-sign-in.ts";
import { TooManyRequests } from "../access/admission.ts";

const GUESSES = { points: 10, duration: 15 * 60 };
const ATTEMPTS = { points: 120, duration: 60 };

/** The limits on signing in. Each process counts by itself. */
export interface Attempts {
  /** Keeps one client from trying a few passwords on every account, or keeping the server busy with hashing. */
  fromAddress(address: string): Promise<void>;
  limitGuesses: LimitGuesses;
}

export function countAttempts(): Attempts {
  const [guesses, attempts] = [new RateLimiterMemory(GUESSES), new RateLimiterMemory(ATTEMPTS)];
  return {
    async fromAddress(address) {
      await attempts.consume(address).catch(({ msBeforeNext }) => {
        throw new TooManyRequests("There have been too many attempts to sign in from your network.", msBeforeNext);
      });
    },
    async limitGuesses(account, guess) {
      // Counted before it is checked, so that guesses sent together cannot all slip under the limit.
      await guesses.consume(account).catch(({ msBeforeNext }) => {
        throw new TooManyRequests("There have been too many wrong passwords for this address.", msBeforeNext);
      });
      const result = await guess();
      // The others stay counted: the same address can have another password in another workspace.
      await guesses.reward(account);
      return result;
    },
  };
}
