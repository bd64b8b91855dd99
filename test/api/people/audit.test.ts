import { expect, it } from "vitest";
import type { Api } from "../../support/api.ts";
import { addCases, create, update } from "../../support/arrange.ts";
import { joined } from "../../support/people.ts";
import { runProofrun } from "../../support/process.ts";
import { serverForFile } from "../../support/server.ts";

const server = await serverForFile({}, { worker: false });
const { url } = server;

async function logOf(api: Api, kind: string) {
  const fields = "action subjectName author authorId changes { field before after }";
  return (await api.graphql(`{ auditLog(kind: "${kind}") { nodes { ${fields} } } }`)).auditLog.nodes;
}

it("the audit log says who loosened a gate or made a version live, and outlives what it is about", async () => {
  const admin = await server.workspace();
  const ana = await joined(admin, "EDITOR", "Ana");
  const targetId = await create(admin, "Agent", { name: "Support", http: { url }, risk: "HIGH" });
  const suiteId = await create(admin, "Suite", { name: "Gate", targetId, passThreshold: 90 });
  const [caseId] = await addCases(admin, { suiteId }, [{ mustPass: true }]);

  await update(ana, "Suite", suiteId, { passThreshold: 75 });
  await update(ana, "Suite", suiteId, { passThreshold: 75 });
  await expect(update(ana, "Suite", suiteId, { passThreshold: 750 })).rejects.toThrow();
  await update(ana, "TestCase", caseId, { mustPass: false });
  await update(ana, "Agent", targetId, { risk: "LOW", http: { url: `${url}/v2` } });
  await ana.graphql(`mutation { deleteSuite(id: "${suiteId}") deleteTarget(id: "${targetId}") }`);

  const byAna = { author: "Ana", authorId: ana.id };
  expect(await logOf(admin, "suite")).toMatchObject([
    { action: "suite.deleted", subjectName: "Gate", ...byAna },
    { action: "suite.updated", changes: [{ field: "passThreshold", before: 90, after: 75 }], ...byAna },
    { action: "suite.created", author: "owner" },
  ]);
  expect(await logOf(admin, "case")).toMatchObject([{ changes: [{ field: "mustPass", before: true, after: false }] }]);
  expect(await logOf(admin, "target")).toMatchObject([
    { action: "target.deleted", ...byAna },
    { action: "target.made_live", changes: [{ field: "version", before: 1, after: 2 }, { after: "EDIT" }], ...byAna },
    { action: "target.updated", changes: [{ field: "risk", before: "HIGH", after: "LOW" }] },
    { action: "target.made_live", author: "owner" },
  ]);
  expect((await logOf(admin, "member")).map(({ action }) => action)).toEqual(["member.joined", "member.invited"]);
});

it("it says that a credential changed, only when one did, and never what it is", async () => {
  const admin = await server.workspace();
  const id = await create(admin, "Model", { name: "Judge", baseUrl: url, model: "small", apiKey: "SECRET-1" });
  await update(admin, "Model", id, { model: "large" });
  await update(admin, "Model", id, { apiKey: "SECRET-2" });
  const hook = `createWebhook(input: { name: "Chat", url: "${url}/SECRET-3", events: [RUN_FAILED] }) { webhook { id } }`;
  const { webhook } = (await admin.graphql(`mutation { ${hook} }`)).createWebhook;
  await admin.graphql(`mutation { rotateWebhookSecret(id: "${webhook.id}") { secret } }`);

  const [models, webhooks] = [await logOf(admin, "model"), await logOf(admin, "webhook")];

  const changed = [models[0], models[1], webhooks[0]].map(({ changes }) => changes.map(({ field }) => field));
  expect(changed).toEqual([["credentials"], ["model"], ["credentials"]]);
  expect(JSON.stringify([models, webhooks])).not.toMatch(/SECRET|whsec_|v1\./);
});

it("`proofrun token` says what it made, and lists and revokes without making any", async () => {
  const admin = await server.workspace();
  const proofrun = (...args: string[]) => runProofrun(args, { PROOFRUN_URL: url, PROOFRUN_TOKEN: admin.token });

  const [plain, brief, invited] = await Promise.all([
    proofrun("token", "ci"),
    proofrun("token", "ci", "--role", "viewer", "--expires", "30d"),
    proofrun("people", "invite", "ana@example.com", "--role", "reviewer"),
  ]);
  expect(plain.stdout).toMatch(/^prt_\S+\n$/);
  expect(plain.stderr).toMatch(/named "ci" with the admin role, which can do everything. It never expires/);
  expect(brief.stderr).toMatch(/with the viewer role. It expires at/);
  expect(invited.stdout).toMatch(`${url}/join#invitation=pri_`);

  const id = /token revoke (\S+)/.exec(brief.stderr)?.[1] ?? "";
  expect(await proofrun("token", "revoke", "ci")).toMatchObject({ code: 2, stderr: expect.stringContaining(id) });
  await proofrun("token", "revoke", id);
  const listed = JSON.parse((await proofrun("token", "list", "--json")).stdout);
  expect(listed.map(({ name, role, status }) => `${name} ${role} ${status}`).sort()).toEqual([
    "ci ADMIN ACTIVE",
    "ci VIEWER REVOKED",
    "owner ADMIN ACTIVE",
  ]);
  expect((await logOf(admin, "token"))[0]).toMatchObject({ action: "token.revoked", subjectName: "ci" });
});
