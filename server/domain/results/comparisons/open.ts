import type { FaultCode } from "../../../platform/core/fault.ts";
import { Prisma } from "../../../platform/db/client.ts";

/** A case that expects a status fails on one of these, though it only says that something was busy or out of reach. */
const MET_AN_OUTAGE = Prisma.sql`
  (answer ->> 'statusCode' in ('429', '502', '503', '504')
    and answer ->> 'statusCode' is distinct from
      coalesce(content -> 'turns' -> -1 ->> 'expectedStatus', content ->> 'expectedStatus')) is true`;

/** Whether a row of `case_runs` has no verdict on the target, so that a comparison must allow for either. */
export const IS_OPEN: Prisma.Sql = Prisma.sql`
  case when status = 'FAILED' then ${MET_AN_OUTAGE} else status <> 'PASSED' end`;

/** Any fault that is not listed, a later release's included, could be a provider's or the network's. */
const OWN_FAULTS: FaultCode[] = [
  "NO_OUTPUT",
  "NO_MODEL",
  "STEP_LIMIT",
  "CONTEXT_OVERFLOW",
  "MODEL_REJECTED",
  "BAD_REPLY",
];

/** The same, but an error that is certainly the target's own doing is a plain miss. */
export const IS_OPEN_UNLESS_OWN_FAULT: Prisma.Sql = Prisma.sql`
  case when status <> 'ERRORED' then ${IS_OPEN} else (
    (error ->> 'code' = any(${OWN_FAULTS}::text[])
      or error ->> 'code' = 'ENDPOINT_STATUS' and answer ->> 'statusCode' in ('400', '404', '405', '410', '415', '422'))
    and not exists (select from json_array_elements(scores) as score where score ->> 'status' = 'ERRORED')
  ) is not true end`;
