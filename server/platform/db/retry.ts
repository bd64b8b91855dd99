import { setTimeout as sleep } from "node:timers/promises";

const PAUSE_MS = 250;

/** SQLSTATE classes: connection, rollback (a deadlock), resources, shutdown, and a failover to a read-only server. */
const PASSING_STATE = /^(08|40|53|57P|25006|25P03)/;
const NETWORK_CODE = /^(ECONN|EPIPE|ETIMEDOUT|EHOST|ENET|ENOTFOUND|EAI_|P100|P1017|P2024|P2028|P2034|P2037)/;
/** node-postgres gives these no code. */
const NETWORK_MESSAGE = /connection terminated|connection error|timeout exceeded when trying to connect|not queryable/i;

/** Whether an error says that the database is away for now, and not that the statement is wrong. */
export function isOutage(error: unknown): boolean {
  const { code, message, cause, meta, originalCode, kind } = Object(error);
  if ([code, originalCode].some((each) => PASSING_STATE.test(each) || NETWORK_CODE.test(each))) return true;
  if (NETWORK_MESSAGE.test(message) || ["DatabaseNotReachable", "ConnectionClosed", "SocketTimeout"].includes(kind))
    return true;
  const inner = meta?.driverAdapterError ?? cause;
  return inner !== undefined && isOutage(inner);
}

/** Whether this process has closed its database. A subscription that was cut off while it was reading can meet that. */
export function isClosed(error: unknown): boolean {
  return /Cannot use a pool after calling end/.test(Object(error).message);
}

/** Sits out an outage, for as long as the result is still `wanted`. The work must be safe to repeat. */
export async function retrying<T>(work: () => Promise<T>, wanted: () => boolean): Promise<T> {
  while (true) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || !wanted()) throw error;
      await sleep(PAUSE_MS);
    }
  }
}
