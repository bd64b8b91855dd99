import type { Member } from "../../../platform/db/client.ts";
import type { ExclusiveCaller } from "../caller.ts";
import { revokeToken } from "../tokens.ts";

/**
 * Revokes the tokens that a person made, and those that were made with them, since the person was shown each secret.
 * Returns their ids.
 */
export async function revokeTokensOf(caller: ExclusiveCaller, { id }: Member): Promise<string[]> {
  const tokens = await caller.db.$queryRaw<{ id: string }[]>`
    with recursive created as (
      select author_id, subject_id from audit_entries
      where workspace_id = ${caller.workspaceId}::uuid and action = 'token.created'
    ), handed_on as (
      select subject_id from created where author_id = ${id}::uuid
      union select created.subject_id from created join handed_on on created.author_id = handed_on.subject_id
    )
    select subject_id as id from handed_on order by id`;
  for (const token of tokens) await revokeToken(caller, token.id);
  return tokens.map((token) => token.id);
}

/** Ends the unused invitation links that these authors made, by which whoever was shown one could come back in. */
export async function withdrawLinksOf({ db, workspaceId }: ExclusiveCaller, authorIds: string[]): Promise<void> {
  await db.$executeRaw`
    update members set invitation_hash = null, invitation_expires_at = null
    where workspace_id = ${workspaceId}::uuid and invitation_hash is not null and (
      select author_id from audit_entries
      where workspace_id = members.workspace_id and action = 'member.invited' and subject_id = members.id
      order by id desc limit 1
    ) = any(${authorIds}::uuid[])`;
}
