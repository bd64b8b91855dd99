import { create } from "../../support/arrange.ts";
import { invite, joined, PASSWORD } from "../../support/people.ts";
import { mutate, type Stage } from "./stage.ts";

/** Someone who is signed in, someone invited, someone removed, and a token that expires. Gives what lets them in. */
export async function addPeople({ api, ids }: Stage): Promise<object> {
  const editor = await joined(api, "EDITOR", "Alex", "alex@example.com");
  await create(editor, "Review", { caseRunId: ids.caseRun, passed: false, comment: "Too short." });
  const { invitation } = await invite(api, "kim@example.com", "REVIEWER");
  await api.graphql(`mutation { removeMember(id: "${ids.member}") { id } }`);
  const expiresAt = new Date(Date.now() + 30 * 86_400_000);
  await mutate(api, "createToken", { name: "For a month", role: "VIEWER", expiresAt }, "{ secret }");
  return { email: editor.email, password: PASSWORD, cookie: editor.credentials.cookie, invitation };
}
