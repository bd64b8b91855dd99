import { NIL } from "uuid";
import type { App } from "../../app.ts";

const BLOBS_PER_STATEMENT = 1000;

/**
 * Deletes a workspace's blobs that no run uses. One that a starting run or a new result has locked is passed over.
 * Should such a writer commit just as a statement begins, the foreign key fails the statement, and the job runs again.
 */
export async function sweepBlobs({ prisma }: App, workspaceId: string): Promise<void> {
  for (let after: string | null = NIL; after !== null; ) {
    const [swept]: [{ last: string | null }] = await prisma.$queryRaw`
      with swept as (
        delete from blobs where workspace_id = ${workspaceId}::uuid and hash = any(array(
          select hash from blobs
          where workspace_id = ${workspaceId}::uuid and hash > ${after}::uuid
            and not exists (select from blob_uses use where (use.workspace_id, use.hash) = (blobs.workspace_id, blobs.hash))
          order by hash limit ${BLOBS_PER_STATEMENT} for update skip locked))
        returning hash
      )
      select max(hash::text collate "C") as last from swept`;
    after = swept.last;
  }
}
