import { type BinaryLike, randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from "node:crypto";
import { promisify } from "node:util";
import pLimit from "p-limit";
import { z } from "zod";

export const newPassword = z.string().min(12).max(1000);

/** One of the settings that OWASP's Password Storage Cheat Sheet gives for scrypt. It takes 16 MiB. */
const COST = { N: 2 ** 14, r: 8, p: 5 };
const KEY_BYTES = 32;

/** Hashing shares Node's four threads with files and name look-ups, which a burst of sign-ins must not starve. */
const inTurn = pLimit(2);

const scryptAsync = promisify<BinaryLike, BinaryLike, number, ScryptOptions, Buffer>(scrypt);

function keyOf(password: string, salt: string, cost: ScryptOptions): Promise<Buffer> {
  // The same password can be typed as different code points on different keyboards.
  return inTurn(() => scryptAsync(password.normalize("NFKC"), salt, KEY_BYTES, cost));
}

/** A hash is `scrypt.N.r.p.SALT.KEY`, so that it can still be checked after the cost has been raised. */
export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  const key = await keyOf(password, salt, COST);
  return ["scrypt", COST.N, COST.r, COST.p, salt, key.toString("base64url")].join(".");
}

/** It takes as long without a hash, so that the time does not tell who has an account. */
export async function isPassword(password: string, hash: string | null): Promise<boolean> {
  if (!hash) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = "", key = ""] = hash.split(".");
  const given = await keyOf(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(given, Buffer.from(key, "base64url"));
}
