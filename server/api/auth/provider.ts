import * as openid from "openid-client";
import type { Claims } from "../../domain/workspaces/people/provider-sign-in.ts";
import { messageOf, Refusal } from "../../platform/core/errors.ts";
import type { OidcSettings } from "../../platform/core/oidc-settings.ts";
import { createOutbound } from "../../platform/outbound/outbound.ts";

/** What ties the provider's answer to the browser that asked for it. */
export interface Challenge {
  redirectUri: string;
  state: string;
  nonce: string;
  verifier: string;
}

const TIMEOUT_S = 15;

export function startSignIn(
  settings: OidcSettings,
  redirectUri: string,
): Promise<{ url: string; challenge: Challenge }> {
  return withProvider(settings, async (provider) => {
    const [state, nonce, verifier] = [openid.randomState(), openid.randomNonce(), openid.randomPKCECodeVerifier()];
    const url = openid.buildAuthorizationUrl(provider, {
      redirect_uri: redirectUri,
      scope: "openid email profile",
      state,
      nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(verifier),
      code_challenge_method: "S256",
    });
    return { url: url.href, challenge: { redirectUri, state, nonce, verifier } };
  });
}

/** `search` is the query that the provider sent the browser back with. */
export function finishSignIn(settings: OidcSettings, challenge: Challenge, search: string): Promise<Claims> {
  return withProvider(settings, async (provider) => {
    const tokens = await openid.authorizationCodeGrant(provider, new URL(challenge.redirectUri + search), {
      expectedState: challenge.state,
      expectedNonce: challenge.nonce,
      pkceCodeVerifier: challenge.verifier,
    });
    // Expecting a nonce has made the ID token required.
    const claims = tokens.claims() as openid.IDToken;
    // The standard lets a provider leave the address and the name out of the ID token.
    if ("email_verified" in claims || !provider.serverMetadata().userinfo_endpoint) return claims;
    return { ...claims, ...(await openid.fetchUserInfo(provider, tokens.access_token, claims.sub)), iss: claims.iss };
  });
}

/** Sign-ins are rare, so the provider's configuration is read afresh for each and can never be out of date. */
async function withProvider<T>(
  settings: OidcSettings,
  work: (provider: openid.Configuration) => Promise<T>,
): Promise<T> {
  const { issuer, clientId, clientSecret, name } = settings;
  // The operator chose this address, not a user, and a company's provider is often on its own network.
  const outbound = createOutbound({ allowPrivate: true });
  try {
    const provider = await openid.discovery(new URL(issuer), clientId, clientSecret, undefined, {
      [openid.customFetch]: (url, init) => outbound.fetch(url, init as RequestInit),
      execute: issuer.startsWith("http:") ? [openid.allowInsecureRequests] : [],
      timeout: TIMEOUT_S,
    });
    return await work(provider);
  } catch (error) {
    throw new Refusal("UNAUTHENTICATED", `Signing in with ${name} failed: ${causeOf(error)}`);
  } finally {
    await outbound.close();
  }
}

function causeOf(error: unknown): string {
  if (error instanceof openid.AuthorizationResponseError || error instanceof openid.ResponseBodyError) {
    return `the provider answered "${error.error}"${error.error_description ? ` (${error.error_description})` : ""}.`;
  }
  const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  return `${messageOf(cause)}. If this goes on, an admin should check the PROOFRUN_OIDC settings.`;
}
