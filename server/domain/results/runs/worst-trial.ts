import { Prisma } from "../../../platform/db/client.ts";

/** Sorts the trials of a case so that the first speaks for it: an unfinished one, else a failure, else an error. */
export const WORST_TRIAL_FIRST: Prisma.Sql = Prisma.sql`
  array_position('{RUNNING,QUEUED,FAILED,ERRORED,CANCELLED,PASSED}'::case_run_status[], trial.status), trial.id`;
