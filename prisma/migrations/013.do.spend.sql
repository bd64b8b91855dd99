-- AlterEnum
ALTER TYPE "webhook_event" ADD VALUE 'BUDGET_WARNING';
ALTER TYPE "webhook_event" ADD VALUE 'BUDGET_EXCEEDED';

-- AlterTable
ALTER TABLE "models" ADD COLUMN     "max_in_flight" INTEGER,
ADD COLUMN     "monthly_budget" DOUBLE PRECISION,
ADD COLUMN     "requests_per_minute" INTEGER,
ADD COLUMN     "tokens_per_minute" INTEGER;

-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "stopped_by" TEXT;

-- AlterTable
ALTER TABLE "suites" ADD COLUMN     "cron_due_at" TIMESTAMPTZ(3),
ADD COLUMN     "max_cost" DOUBLE PRECISION,
ADD COLUMN     "schedule_cron" TEXT,
ADD COLUMN     "schedule_time_zone" TEXT NOT NULL DEFAULT 'UTC';

-- CreateTable
CREATE TABLE "spend" (
    "workspace_id" UUID NOT NULL,
    "model_id" UUID NOT NULL,
    "day" DATE NOT NULL,
    "purpose" TEXT NOT NULL,
    "model_name" TEXT NOT NULL,
    "calls" INTEGER NOT NULL,
    "estimated_calls" INTEGER NOT NULL,
    "unpriced_calls" INTEGER NOT NULL,
    "input_tokens" DOUBLE PRECISION NOT NULL,
    "output_tokens" DOUBLE PRECISION NOT NULL,
    "cost" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "spend_pkey" PRIMARY KEY ("workspace_id","model_id","day","purpose")
);

-- CreateTable
CREATE TABLE "account_spend" (
    "account_id" UUID NOT NULL,
    "day" DATE NOT NULL,
    "cost" DOUBLE PRECISION NOT NULL,
    "has_unknown_cost" BOOLEAN NOT NULL,

    CONSTRAINT "account_spend_pkey" PRIMARY KEY ("account_id","day")
);

-- CreateTable
CREATE TABLE "model_turns" (
    "id" UUID NOT NULL,
    "model_id" UUID NOT NULL,
    "tokens" DOUBLE PRECISION NOT NULL,
    "started_at" TIMESTAMPTZ(3),
    "held_until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "model_turns_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "budget_alerts" (
    "model_id" UUID NOT NULL,
    "month" DATE NOT NULL,
    "budget" DOUBLE PRECISION NOT NULL,
    "percent" INTEGER NOT NULL,

    CONSTRAINT "budget_alerts_pkey" PRIMARY KEY ("model_id","month","budget","percent")
);

-- CreateIndex
CREATE INDEX "model_turns_model_id_idx" ON "model_turns"("model_id");

-- AddForeignKey
ALTER TABLE "spend" ADD CONSTRAINT "spend_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "budget_alerts" ADD CONSTRAINT "budget_alerts_model_id_fkey" FOREIGN KEY ("model_id") REFERENCES "models"("id") ON DELETE CASCADE ON UPDATE CASCADE;
