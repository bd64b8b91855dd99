import { expect, onTestFinished, test } from "vitest";
import { type HttpScript, startHttpServer } from "../../support/http-server.ts";
import { modelError } from "../../support/model-server.ts";
import { setUp } from "./setup.ts";

async function signingIn(script: HttpScript) {
  const authority = await startHttpServer(script);
  onTestFinished(authority.close);
  const entra = {
    tenantId: "acme",
    clientId: "app",
    clientSecret: "s3cr+t&x",
    authority: authority.url,
    scope: "api/.default",
  };
  return {
    authority,
    ...(await setUp(undefined, {}, { credentialsOf: () => ({ apiKey: null, headers: {}, entra }) })),
  };
}

function issuing(lifeS: number): HttpScript {
  let issued = 0;
  return () => ({ body: { token_type: "Bearer", access_token: `token-${++issued}`, expires_in: lifeS } });
}

test.each([
  [3599, ["Bearer token-1", "Bearer token-1"]],
  [0, ["Bearer token-1", "Bearer token-2"]],
])("a token that lasts %i s is used for as long, and the model never sees the secret", async (lifeS, sent) => {
  const { ask, server, authority } = await signingIn(issuing(lifeS));
  await ask();
  await ask();
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(sent);
  expect(JSON.stringify(server.requests)).not.toContain("s3cr");
  expect(authority.requests[0]?.path).toBe("/acme/oauth2/v2.0/token");
  expect(Object.fromEntries(new URLSearchParams(authority.requests[0]?.text))).toEqual({
    grant_type: "client_credentials",
    client_id: "app",
    client_secret: "s3cr+t&x",
    scope: "api/.default",
  });
});

test("a token that the model refuses is not shown, nor used again", async () => {
  const { ask, server } = await signingIn(issuing(3599));
  server.script(({ headers }) => (headers.authorization?.endsWith("1") ? modelError(401, "Bad token-1") : "OK"));
  await expect(ask()).rejects.toThrow("Bad [redacted]");
  expect((await ask()).content).toBe("OK");
});

test("Entra's refusal is quoted without the secret, and the model is not called", async () => {
  const body = { error: "invalid_client", error_description: "AADSTS7000215: Invalid client secret s3cr+t&x." };
  const { ask, server } = await signingIn(() => ({ status: 400, body }));
  await expect(ask()).rejects.toMatchObject({
    code: "MODEL_AUTH",
    message: expect.stringMatching(/Entra ID gave no token: AADSTS7000215: Invalid client secret \[redacted\].*tenant/),
  });
  expect(server.requests).toEqual([]);
});
