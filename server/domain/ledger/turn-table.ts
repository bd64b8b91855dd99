import type pg from "pg";
import type { SharedLimits } from "../../engine/providers/types.ts";
import { CHANNEL } from "../../platform/db/events.ts";

/** One attempt's place among all the attempts at a model, in every process. Ids sort in the order of arrival. */
export interface Turn {
  id: string;
  tokens: number;
}

export interface Round {
  /** Those of the asked turns that may start. */
  started: string[];
  /** Whether a limit per minute holds the others back. */
  isRateLimited: boolean;
}

/** A turn that its process has not renewed for this long is given up, so a dead worker keeps no share of a limit. */
const LEASE = "interval '8 seconds'";
/** A second over, since a request arrives a little after it was counted, and some later than others. */
const WINDOW_MS = 61_000;

/** Asking again renews a turn, and puts one that was started without its process hearing so back in its place. */
const JOIN = `
  insert into model_turns (id, model_id, tokens, held_until)
  select id, $1, tokens, now() + ${LEASE} from json_to_recordset($2) as turn (id uuid, tokens float8)
  on conflict (id) do update set held_until = excluded.held_until, started_at = null`;

/** A call that needs more than a whole minute's tokens goes when it has the minute to itself. */
const START = `
  with used as (
    select count(*) filter (where started_at is not null and held_until > now()) as in_flight,
      count(*) filter (where started_at > $4) as requests,
      coalesce(sum(tokens) filter (where started_at > $4), 0) as tokens
    from model_turns where model_id = $1
  ), line as (
    select id, row_number() over (order by id) as place, sum(tokens) over (order by id) as tokens
    from model_turns where model_id = $1 and started_at is null and held_until > now()
  ), own as (
    select id, coalesce(in_flight + place <= $5, true) as has_room,
      coalesce(requests + place <= $6, true)
        and coalesce(used.tokens + line.tokens <= $7 or requests + place = 1, true) as is_within_rates
    from line, used where id = any($2::uuid[])
  ), started as (
    update model_turns set started_at = $3
    where id = any(array(select id from own where has_room and is_within_rates)) returning id
  )
  select array(select id from started) as started,
    exists (select from own where has_room and not is_within_rates) as "isRateLimited"`;

/** Puts turns in a model's line, and starts those of them that the limits and the turns ahead leave room for. */
export async function askForTurns(
  pool: pg.Pool,
  modelId: string,
  turns: Turn[],
  { maxInFlight, requestsPerMinute, tokensPerMinute }: SharedLimits,
  now: Date,
): Promise<Round> {
  const client = await pool.connect();
  try {
    await client.query("begin");
    await client.query("select pg_advisory_xact_lock(hashtextextended('turns ' || $1, 0))", [modelId]);
    await client.query(JOIN, [modelId, JSON.stringify(turns, ["id", "tokens"])]);
    const window = [now, new Date(now.getTime() - WINDOW_MS)];
    const limits = [maxInFlight, requestsPerMinute, tokensPerMinute];
    const { rows } = await client.query(START, [modelId, turns.map(({ id }) => id), ...window, ...limits]);
    await client.query("commit");
    client.release();
    return rows[0];
  } catch (error) {
    client.release(true);
    throw error;
  }
}

/** Ends turns with the tokens that they really used. One that made no request, `tokens` being null, is forgotten. */
export async function endTurns(pool: pg.Pool, turns: { id: string; tokens: number | null }[]): Promise<void> {
  await pool.query(
    `with turn as (select * from json_to_recordset($1) as turn (id uuid, tokens float8)),
     used as (
       update model_turns set held_until = '-infinity', tokens = turn.tokens from turn
       where model_turns.id = turn.id and turn.tokens is not null returning model_id
     ), unused as (
       delete from model_turns where id in (select id from turn where tokens is null) returning model_id
     )
     select pg_notify('${CHANNEL}', 'turns:' || model_id) from (table used union table unused) as freed`,
    [JSON.stringify(turns)],
  );
}

/** Renews the turns that are in flight, and clears away those of any process that no longer count for anything. */
export async function renewTurns(pool: pg.Pool, ids: string[], now: Date): Promise<void> {
  await pool.query(
    `with renewed as (
       update model_turns set held_until = now() + ${LEASE}
       where id in (select id from model_turns where id = any($1::uuid[]) and isfinite(held_until) for update skip locked)
     )
     delete from model_turns where id in (
       select id from model_turns
       where held_until < now() and coalesce(started_at < $2, true) and id <> all($1::uuid[]) for update skip locked)`,
    [ids, new Date(now.getTime() - WINDOW_MS)],
  );
}
