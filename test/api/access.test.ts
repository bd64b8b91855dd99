// Generated from the GraphQL schema, the OpenAPI document and the MCP tool list, so no operation can be left out.
import { afterAll, describe, expect, test } from "vitest";
import { SCOPES } from "../../server/domain/workspaces/scopes.ts";
import { type Api, apiAt } from "../support/api.ts";
import { furnish } from "../support/furnish.ts";
import { startHttpServer } from "../support/http-server.ts";
import { startModelServer } from "../support/model-server.ts";
import { joined } from "../support/people.ts";
import { serverForFile } from "../support/server.ts";
import { argumentsFor, idPathsOf, likelyId } from "../support/surface/arguments.ts";
import { allOperations } from "../support/surface/operations.ts";

const server = await serverForFile({ PROOFRUN_RATE_LIMIT: "1000000" });
const [model, { url, close }] = await Promise.all([startModelServer(), startHttpServer()]);
afterAll(() => Promise.all([model.close(), close()]));

async function furnished() {
  const api = await server.workspace();
  return { api, url, ids: await furnish(api, { modelUrl: model.url, url }) };
}

const operations = await allOperations(server.admin);
const [own, foreign] = [await furnished(), await furnished()];
const reader = await own.api.withScopes(SCOPES.filter((scope) => scope.endsWith(":read")));
const [ofTokens, ofWebhooks] = [await own.api.withScopes(["token:write"]), await own.api.withScopes(["webhook:write"])];
const [viewer, reviewer, editor] = await Promise.all(
  ["VIEWER", "REVIEWER", "EDITOR"].map((role) => joined(own.api, role)),
);

/** These tell of the server and of the token itself, and nothing of a workspace's contents. */
const OPEN_TO_ANY_TOKEN =
  /^(query (metrics|roles|scopes|serverVersion|viewer)|GET \/tests\/metrics.*|tool \w+_metrics?\w*)$/;
const OF_ACCESS = /token|member|audit/i;
const OPEN_TO_REVIEWERS = /^(query (reviews|judgeAgreement|reviewQueues?)|mutation (reviewQueueItem|undoReview))$/;
const WORKS_ONCE = /delete|archive|revoke|remove|undo|CasesFromTraces/i;
const FORBIDDEN = /lacks the scope|Only the admin token/;
const UNKNOWN_ID = "01900000-0000-7000-8000-000000000000";

test("all three APIs are covered", () => {
  const names = operations.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(["subscription runUpdated", "GET /tests/coverage", "tool run_test_case"]),
  );
});

describe.each(operations)("$name", (operation) => {
  const args = argumentsFor(operation, own, true);

  test("is refused without a valid token", async () => {
    for (const token of ["", "prt_unknown"])
      expect((await operation.send(apiAt(server.url, token), args)).status).toBe(401);
  });

  test.skipIf(OPEN_TO_ANY_TOKEN.test(operation.name))("is refused with the wrong scope", async () => {
    const unrelated = OF_ACCESS.test(operation.name) ? ofWebhooks : ofTokens;
    for (const api of operation.writes ? [unrelated, reader] : [unrelated]) {
      expect((await operation.send(api, args)).text).toMatch(FORBIDDEN);
    }
  });

  test("is open to a signed-in person only as far as their role goes", async () => {
    const { name, writes } = operation;
    const isRefused = async (api: Api) => FORBIDDEN.test((await operation.send(api, args)).text);
    const isForAdmins = OF_ACCESS.test(name) || /createWorkspace/.test(name);

    expect(await isRefused(reviewer)).toBe(!OPEN_TO_REVIEWERS.test(name) && !OPEN_TO_ANY_TOKEN.test(name));
    expect(await isRefused(viewer)).toBe(writes || isForAdmins || /webhook/i.test(name));
    // An editor's changes would spoil the other tests' workspace.
    if (!writes || isForAdmins) expect(await isRefused(editor)).toBe(isForAdmins);
  });

  const places = idPathsOf(operation).map((path) => ({ path, field: path.join(".") }));
  test.each(places)("takes another workspace's id as $field for an unknown one", async ({ path }) => {
    const caller = WORKS_ONCE.test(operation.name) ? await furnished() : own;
    const answer = async (generous: boolean, id: string) => {
      const { status, text } = await operation.send(caller.api, argumentsFor(operation, caller, generous, path, id));
      return `${status} ${text.replaceAll(id, "ID")}`;
    };

    // An id of the caller's own must make a difference, or the request never got as far as looking the id up.
    const ownIds = new Set([likelyId(operation, caller, path), ...Object.values(caller.ids)]);
    for (const generous of [false, true]) {
      const toUnknown = await answer(generous, UNKNOWN_ID);
      const toForeign = await Promise.all(Object.values(foreign.ids).map((id) => answer(generous, id)));
      expect(new Set(toForeign)).toEqual(new Set([toUnknown]));
      for (const id of ownIds) if ((await answer(generous, id)) !== toUnknown) return;
    }
    expect.unreachable("No id made a difference. Teach test/support/surface/arguments.ts what this operation needs.");
  });
});
