import { messageOf } from "../core/errors.ts";

/** By the error's code or, where node-postgres gives it none, its message. The first that fits is given. */
const ADVICE: [cause: RegExp, advice: string][] = [
  [
    /SELF_SIGNED_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE|UNABLE_TO_GET_ISSUER_CERT/,
    "Its certificate comes from an authority that Node does not know, as on Amazon RDS. Download your provider's CA certificate, and end DATABASE_URL with ?sslmode=verify-full&sslrootcert=/path/to/ca.pem.",
  ],
  [/ERR_TLS_CERT_ALTNAME_INVALID/, "Its certificate is for another host. Use that name in DATABASE_URL."],
  [/CERT_HAS_EXPIRED/, "Renew its certificate, or the CA certificate that DATABASE_URL names."],
  [/^(ENOENT|EACCES|EISDIR) .*\b(open|read)\b/, "Check the paths of the certificates in DATABASE_URL."],
  [/does not support SSL/, "Turn TLS on in Postgres, or take sslmode out of DATABASE_URL."],
  [
    /no encryption|SSL (off|required)|connection is insecure/i,
    "It demands TLS. Add sslmode=verify-full to DATABASE_URL.",
  ],
  [
    /^28|password|authentication failed/,
    "Check the user and the password in DATABASE_URL. Write @, / and # in them as %40, %2F and %23.",
  ],
  [/^3D000/, "Create it, or correct its name in DATABASE_URL."],
  [/unsupported startup parameter/, "The pooler does not pass that on. Take it out of DATABASE_URL."],
];

/** Why the first connection failed, and what to do about it. */
export function connectionAdvice(error: unknown): string {
  const { code = "" } = Object(error);
  const cause = messageOf(error) || code;
  const advice = ADVICE.find(([pattern]) => pattern.test(`${code} ${cause}`))?.[1];
  return `Cannot connect to the database (${cause}). ${advice ?? "Check DATABASE_URL and that Postgres is running."}`;
}
