import { createHash, randomBytes } from "node:crypto";

/** A secret for a token, a link or a cookie. The prefix lets a scanner, or a person, tell which. */
export function newSecret(prefix: "prt" | "pri" | "prs"): string {
  return `${prefix}_${randomBytes(32).toString("base64url")}`;
}

/** What is stored of a secret, which is random enough to need no salt. */
export function hashOf(secret: string): string {
  return createHash("sha256").update(secret).digest("base64url");
}
