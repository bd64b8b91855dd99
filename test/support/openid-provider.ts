import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

/**
 * A real OpenID provider on a free port. It signs in whoever `signInAs` last named without asking, and keeps their
 * address for its UserInfo endpoint, as the standard says. Call `admit` with a server's address once that has one.
 */
export async function startOpenIdProvider() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = { client_id: "proofrun", client_secret: "the client's secret" };
  let person: { sub: string } | null = null;

  function admit(url: string) {
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [`${url}/auth/oidc/callback`] }],
      claims: { email: ["email", "email_verified"], profile: ["name"] },
      findAccount: (_, accountId) => ({ accountId, claims: () => person }),
      features: { devInteractions: { enabled: false } },
      jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
      ttl: { AccessToken: 60, Grant: 60, IdToken: 60, Interaction: 60, Session: 60 },
    });
    const answer = provider.callback();
    server.on("request", async (request, response) => {
      if (!request.url?.startsWith("/interaction/")) return answer(request, response);
      if (!person) return provider.interactionFinished(request, response, { error: "access_denied" });
      const grant = new provider.Grant({ accountId: person.sub, clientId: client.client_id });
      grant.addOIDCScope("openid email profile");
      const result = { login: { accountId: person.sub }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    });
  }

  return {
    issuer,
    settings: {
      PROOFRUN_OIDC_ISSUER: issuer,
      PROOFRUN_OIDC_CLIENT_ID: client.client_id,
      PROOFRUN_OIDC_CLIENT_SECRET: client.client_secret,
      PROOFRUN_OIDC_NAME: "Acme ID",
    },
    admit,
    /** With null, the person declines. */
    signInAs(claims: typeof person) {
      person = claims;
    },
    close() {
      server.closeAllConnections();
      return once(server.close(), "close");
    },
  };
}
