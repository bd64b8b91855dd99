import { type Scored, z } from "proofrun/plugin";

/** Below the default threshold of every metric that applies it. */
const CAP = 0.4;

export const plainShare = z
  .boolean()
  .default(false)
  .describe(`Score the plain share of good sentences, even where a false one would cap the score at ${CAP}.`);

/** Caps a share, so that true sentences cannot make up for a false one. `cause` is as in "A contradiction". */
export function undiluted(scored: Scored, cause: string): Scored {
  if (scored.score <= CAP) return scored;
  return { ...scored, score: CAP, reason: `${cause} caps the score at ${CAP}. ${scored.reason}` };
}
