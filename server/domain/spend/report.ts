import { z } from "zod";
import { invalidField } from "../../platform/core/errors.ts";
import { parse, withDefault } from "../../platform/core/input.ts";
import { Prisma } from "../../platform/db/client.ts";
import type { App } from "../app.ts";
import { dayOf, monthOf, type Purpose } from "../ledger/payer.ts";
import { type Caller, requireScope } from "../workspaces/caller.ts";

/** The sums of some rows of the ledger. What it is not split by is null. */
export interface SpendLine {
  day: string | null;
  modelName: string | null;
  purpose: Purpose | null;
  calls: number;
  estimatedCalls: number;
  unpricedCalls: number;
  inputTokens: number;
  outputTokens: number;
  /** Of the calls that have a price. */
  cost: number;
}

const MOST_DAYS = 366;
const DAY_MS = 86_400_000;

const day = z.iso
  .date("Must be a day such as 2027-01-31.")
  .refine((text) => text >= "2000", "Must be in the year 2000 or later.");

const spendInput = z.strictObject({
  from: day.nullish(),
  to: day.nullish(),
  by: withDefault(z.array(z.enum(["DAY", "MODEL", "PURPOSE"])), ["DAY", "MODEL", "PURPOSE"]),
});

const SUMS = Prisma.sql`
  sum(calls)::float8 as calls, sum(estimated_calls)::float8 as "estimatedCalls",
  sum(unpriced_calls)::float8 as "unpricedCalls", sum(input_tokens) as "inputTokens",
  sum(output_tokens) as "outputTokens", sum(cost) as cost`;

/** A workspace's spend, oldest day first and then dearest first. Without days, it is that of this month so far. */
export async function spendOf(caller: Caller, input: unknown): Promise<SpendLine[]> {
  requireScope(caller, "model:read");
  const { app, db, workspaceId } = caller;
  const { by, ...given } = parse(spendInput, input);
  const to = given.to ?? dayOf(app.now());
  const from = given.from ?? monthOf(new Date(to));
  const days = (Date.parse(to) - Date.parse(from)) / DAY_MS + 1;
  if (days < 1) throw invalidField("from", `Must not be after ${to}.`);
  if (days > MOST_DAYS) throw invalidField("from", `At most ${MOST_DAYS} days can be read at once.`);

  await app.ledger.write();
  return db.$queryRaw`
    select case when ${by.includes("DAY")} then to_char(day, 'YYYY-MM-DD') end as day,
      case when ${by.includes("MODEL")} then coalesce(models.name, model_name) end as "modelName",
      case when ${by.includes("PURPOSE")} then purpose end as purpose, ${SUMS}
    from spend left join models on models.id = model_id
    where spend.workspace_id = ${workspaceId}::uuid and day between ${from}::date and ${to}::date
    group by 1, 2, 3 order by 1, cost desc, 2, 3`;
}

/** What each of the caller's models has cost this month, which is what its budget is held against. */
export async function spentThisMonth({ app, db, workspaceId }: Caller, modelIds: readonly string[]): Promise<number[]> {
  await app.ledger.write();
  const rows = await db.spend.groupBy({
    by: ["modelId"],
    where: { workspaceId, modelId: { in: [...modelIds] }, day: { gte: new Date(monthOf(app.now())) } },
    _sum: { cost: true },
  });
  return modelIds.map((id) => rows.find(({ modelId }) => modelId === id)?._sum.cost ?? 0);
}

/** Every workspace's whole ledger. A renamed model keeps its old name for the old days, so no sum ever falls. */
export function spendEver({ prisma }: App): Promise<(Omit<SpendLine, "day"> & { workspaceId: string })[]> {
  return prisma.$queryRaw`
    select workspace_id as "workspaceId", model_name as "modelName", purpose, ${SUMS} from spend group by 1, 2, 3`;
}
