import { z } from "zod";
import { SetupError } from "./errors.ts";
import { httpUrl } from "./input.ts";

export const oidcVariables = z.object({
  PROOFRUN_OIDC_ISSUER: httpUrl.optional(),
  PROOFRUN_OIDC_CLIENT_ID: z.string().optional(),
  PROOFRUN_OIDC_CLIENT_SECRET: z.string().optional(),
  PROOFRUN_OIDC_NAME: z.string().default("single sign-on"),
  PROOFRUN_OIDC_DOMAINS: z.string().toLowerCase().default(""),
  PROOFRUN_OIDC_ROLE: z
    .string()
    .toUpperCase()
    .pipe(z.enum(["VIEWER", "REVIEWER", "EDITOR", "ADMIN"]))
    .optional(),
});

type Variables = z.output<typeof oidcVariables>;

/** The OpenID provider that people can sign in with. */
export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret: string | undefined;
  /** What the sign-in page calls it. */
  name: string;
  /** Anyone with a verified address in one of `domains` gets this role without an invitation. */
  role: Variables["PROOFRUN_OIDC_ROLE"];
  domains: string[];
}

export function oidcIn(env: Variables): OidcSettings | undefined {
  const { PROOFRUN_OIDC_ISSUER: issuer, PROOFRUN_OIDC_CLIENT_ID: clientId, PROOFRUN_OIDC_ROLE: role } = env;
  if (!issuer && !clientId) return undefined;
  if (!issuer || !clientId)
    throw new SetupError("Set both PROOFRUN_OIDC_ISSUER and PROOFRUN_OIDC_CLIENT_ID, or neither.");
  const domains = env.PROOFRUN_OIDC_DOMAINS.split(/[\s,@]+/).filter(Boolean);
  if (!role !== (domains.length === 0)) {
    throw new SetupError(
      "Set both PROOFRUN_OIDC_DOMAINS and PROOFRUN_OIDC_ROLE, or neither. They say who may join uninvited, and as what.",
    );
  }
  return {
    issuer,
    clientId,
    clientSecret: env.PROOFRUN_OIDC_CLIENT_SECRET,
    name: env.PROOFRUN_OIDC_NAME,
    role,
    domains,
  };
}
