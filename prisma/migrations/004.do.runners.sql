-- AlterEnum
ALTER TYPE "isolation" ADD VALUE 'GUARDED';

-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "token_id" UUID;

-- CreateTable
CREATE TABLE "runners" (
    "id" UUID NOT NULL,
    "run_id" UUID,
    "addresses" TEXT[],
    "heartbeat_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "runners_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agent_calls" (
    "id" TEXT NOT NULL,
    "case_run_id" UUID NOT NULL,
    "run_id" UUID NOT NULL,
    "address" TEXT NOT NULL,
    "call" JSON NOT NULL,
    "safe_to_repeat" BOOLEAN NOT NULL,
    "timeout_ms" INTEGER NOT NULL,
    "runner_id" UUID,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "outcome" JSON,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "claimed_at" TIMESTAMPTZ(3),

    CONSTRAINT "agent_calls_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "agent_calls_address_created_at_idx" ON "agent_calls"("address", "created_at");

-- CreateIndex
CREATE INDEX "agent_calls_runner_id_idx" ON "agent_calls"("runner_id");

-- CreateIndex
CREATE INDEX "agent_calls_case_run_id_idx" ON "agent_calls"("case_run_id");

-- AddForeignKey
ALTER TABLE "agent_calls" ADD CONSTRAINT "agent_calls_case_run_id_fkey" FOREIGN KEY ("case_run_id") REFERENCES "case_runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
