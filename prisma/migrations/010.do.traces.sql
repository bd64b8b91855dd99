-- CreateEnum
CREATE TYPE "thumbs" AS ENUM ('UP', 'DOWN');

-- AlterEnum
ALTER TYPE "webhook_event" ADD VALUE 'MONITOR_FELL';

-- AlterTable
ALTER TABLE "workspaces" ADD COLUMN     "redaction_patterns" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "trace_retention_days" INTEGER NOT NULL DEFAULT 30;

-- CreateTable
CREATE TABLE "traces" (
    "id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "trace_id" TEXT NOT NULL,
    "spans" JSON NOT NULL,
    "is_conversation" BOOLEAN NOT NULL DEFAULT false,
    "is_finished" BOOLEAN NOT NULL DEFAULT false,
    "service" TEXT NOT NULL DEFAULT '',
    "thread_id" TEXT,
    "user_id" TEXT,
    "input" TEXT,
    "output" TEXT,
    "error" TEXT,
    "thumbs" "thumbs",
    "comment" TEXT,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "traces_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "monitors" (
    "id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "service" TEXT NOT NULL,
    "metrics" JSON NOT NULL,
    "judge_model_id" UUID,
    "sample_percent" DOUBLE PRECISION NOT NULL,
    "daily_limit" INTEGER NOT NULL,
    "daily_budget" DOUBLE PRECISION,
    "alert_below" DOUBLE PRECISION,
    "enabled" BOOLEAN NOT NULL,
    "checked_until" TIMESTAMPTZ(3) NOT NULL,
    "fell_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "monitors_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "trace_checks" (
    "trace_id" UUID NOT NULL,
    "monitor_id" UUID NOT NULL,
    "status" "case_run_status" NOT NULL,
    "scores" JSON NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "trace_checks_pkey" PRIMARY KEY ("trace_id","monitor_id")
);

-- CreateTable
CREATE TABLE "monitor_hours" (
    "monitor_id" UUID NOT NULL,
    "hour" TIMESTAMPTZ(3) NOT NULL,
    "passed" INTEGER NOT NULL,
    "failed" INTEGER NOT NULL,
    "errored" INTEGER NOT NULL,

    CONSTRAINT "monitor_hours_pkey" PRIMARY KEY ("monitor_id","hour")
);

-- CreateIndex
CREATE INDEX "traces_workspace_id_id_idx" ON "traces"("workspace_id", "id");

-- CreateIndex
CREATE INDEX "traces_workspace_id_service_received_at_idx" ON "traces"("workspace_id", "service", "received_at");

-- CreateIndex
CREATE INDEX "traces_workspace_id_thread_id_idx" ON "traces"("workspace_id", "thread_id") WHERE (thread_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "traces_workspace_id_user_id_idx" ON "traces"("workspace_id", "user_id") WHERE (user_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "traces_workspace_id_thumbs_id_idx" ON "traces"("workspace_id", "thumbs", "id") WHERE (thumbs IS NOT NULL);

-- CreateIndex
CREATE UNIQUE INDEX "traces_workspace_id_trace_id_key" ON "traces"("workspace_id", "trace_id");

-- CreateIndex
CREATE INDEX "monitors_workspace_id_id_idx" ON "monitors"("workspace_id", "id");

-- CreateIndex
CREATE INDEX "trace_checks_monitor_id_status_trace_id_idx" ON "trace_checks"("monitor_id", "status", "trace_id");

-- AddForeignKey
ALTER TABLE "traces" ADD CONSTRAINT "traces_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "monitors" ADD CONSTRAINT "monitors_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "monitors" ADD CONSTRAINT "monitors_judge_model_id_fkey" FOREIGN KEY ("judge_model_id") REFERENCES "models"("id") ON DELETE NO ACTION ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "trace_checks" ADD CONSTRAINT "trace_checks_trace_id_fkey" FOREIGN KEY ("trace_id") REFERENCES "traces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "trace_checks" ADD CONSTRAINT "trace_checks_monitor_id_fkey" FOREIGN KEY ("monitor_id") REFERENCES "monitors"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "monitor_hours" ADD CONSTRAINT "monitor_hours_monitor_id_fkey" FOREIGN KEY ("monitor_id") REFERENCES "monitors"("id") ON DELETE CASCADE ON UPDATE CASCADE;
