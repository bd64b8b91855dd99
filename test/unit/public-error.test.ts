import pg from "pg";
import { expect, test } from "vitest";
import { publicError } from "../../server/api/access/public-error.ts";
import { createPrisma } from "../../server/platform/db/client.ts";

test("a request that outlives the database at shutdown is told to try again, and is not logged as a bug", async () => {
  const pool = new pg.Pool({ host: "127.0.0.1" });
  await pool.end();
  const error = await createPrisma(pool)
    .workspace.count()
    .catch((error) => error);
  const logged: unknown[] = [];
  expect(publicError(error, { error: (entry) => logged.push(entry) }).code).toBe("UNAVAILABLE");
  expect(logged).toEqual([]);
});
