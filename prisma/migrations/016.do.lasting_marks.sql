-- AlterTable
ALTER TABLE "reviews" ADD COLUMN     "is_blind" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "is_undone" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "suites" ADD COLUMN     "last_schedule_error" TEXT;

-- AlterTable
ALTER TABLE "traces" ADD COLUMN     "is_deleted" BOOLEAN NOT NULL DEFAULT false;

-- CreateIndex
CREATE INDEX "runs_workspace_id_name_origin_at_idx" ON "runs"("workspace_id", "name", "origin_at");
