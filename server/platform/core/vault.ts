import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { Fault } from "./fault.ts";

/** Encrypts secrets for storage. */
export interface Vault {
  seal(secret: unknown): string;
  /** Throws a `Fault` when the value was sealed with another key. */
  open<T>(sealed: string): T;
}

const CIPHER = "aes-256-gcm";

/** A sealed value is `v1.NONCE.CIPHERTEXT.TAG` in base64url: JSON under AES-256-GCM, keyed through HKDF-SHA-256. */
export function createVault(secretKey: string): Vault {
  const key = Buffer.from(hkdfSync("sha256", secretKey, "", "proofrun secrets v1", 32));
  return {
    seal(secret) {
      const nonce = randomBytes(12);
      const cipher = createCipheriv(CIPHER, key, nonce);
      const ciphertext = Buffer.concat([cipher.update(JSON.stringify(secret)), cipher.final()]);
      return ["v1", ...[nonce, ciphertext, cipher.getAuthTag()].map((part) => part.toString("base64url"))].join(".");
    },
    open(sealed) {
      const part = (index: number) => Buffer.from(sealed.split(".")[index] ?? "", "base64url");
      try {
        const decipher = createDecipheriv(CIPHER, key, part(1), { authTagLength: 16 }).setAuthTag(part(3));
        return JSON.parse(Buffer.concat([decipher.update(part(2)), decipher.final()]).toString());
      } catch {
        throw new Fault(
          "INTERNAL",
          "A stored secret was encrypted with another PROOFRUN_SECRET_KEY. Give every process the original key, or enter the secret again.",
        );
      }
    },
  };
}
