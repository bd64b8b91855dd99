-- CreateEnum
CREATE TYPE "role" AS ENUM ('VIEWER', 'REVIEWER', 'EDITOR', 'ADMIN');

-- AlterTable
ALTER TABLE "activations" ADD COLUMN     "author_id" UUID;

-- AlterTable
ALTER TABLE "candidates" ADD COLUMN     "author_id" UUID;

-- AlterTable
ALTER TABLE "experiments" ADD COLUMN     "author_id" UUID;

-- AlterTable
ALTER TABLE "promotions" ADD COLUMN     "author_id" UUID;

-- AlterTable
ALTER TABLE "reviews" ADD COLUMN     "author_id" UUID,
ADD COLUMN     "is_current" BOOLEAN NOT NULL DEFAULT true,
ADD COLUMN     "trace_id" UUID,
ALTER COLUMN "case_run_id" DROP NOT NULL;

-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "author_id" UUID;

-- AlterTable
ALTER TABLE "tokens" ADD COLUMN     "expires_at" TIMESTAMPTZ(3),
ADD COLUMN     "role" "role";

-- AlterTable
ALTER TABLE "versions" ADD COLUMN     "author_id" UUID;

-- CreateTable
CREATE TABLE "members" (
    "id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "role" "role" NOT NULL,
    "password_hash" TEXT,
    "identity" TEXT,
    "invitation_hash" TEXT,
    "invitation_expires_at" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "signed_in_at" TIMESTAMPTZ(3),
    "removed_at" TIMESTAMPTZ(3),

    CONSTRAINT "members_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "sessions" (
    "id" UUID NOT NULL,
    "member_id" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "sessions_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "audit_entries" (
    "id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "author_id" UUID NOT NULL,
    "author" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "subject_id" UUID NOT NULL,
    "subject_name" TEXT NOT NULL,
    "changes" JSON NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "audit_entries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "review_queues" (
    "id" UUID NOT NULL,
    "workspace_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "instructions" TEXT,
    "author_id" UUID NOT NULL,
    "author" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "review_queues_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "queue_items" (
    "id" UUID NOT NULL,
    "queue_id" UUID NOT NULL,
    "case_run_id" UUID,
    "trace_id" UUID,

    CONSTRAINT "queue_items_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "members_invitation_hash_key" ON "members"("invitation_hash");

-- CreateIndex
CREATE INDEX "members_workspace_id_id_idx" ON "members"("workspace_id", "id");

-- CreateIndex
CREATE UNIQUE INDEX "members_email_workspace_id_key" ON "members"("email", "workspace_id");

-- CreateIndex
CREATE UNIQUE INDEX "members_identity_workspace_id_key" ON "members"("identity", "workspace_id");

-- CreateIndex
CREATE INDEX "sessions_member_id_idx" ON "sessions"("member_id");

-- CreateIndex
CREATE UNIQUE INDEX "sessions_hash_member_id_key" ON "sessions"("hash", "member_id");

-- CreateIndex
CREATE INDEX "audit_entries_workspace_id_id_idx" ON "audit_entries"("workspace_id", "id");

-- CreateIndex
CREATE INDEX "review_queues_workspace_id_id_idx" ON "review_queues"("workspace_id", "id");

-- CreateIndex
CREATE INDEX "queue_items_queue_id_id_idx" ON "queue_items"("queue_id", "id");

-- CreateIndex
CREATE INDEX "queue_items_case_run_id_idx" ON "queue_items"("case_run_id");

-- CreateIndex
CREATE INDEX "queue_items_trace_id_idx" ON "queue_items"("trace_id");

-- CreateIndex
CREATE INDEX "reviews_trace_id_idx" ON "reviews"("trace_id") WHERE (trace_id IS NOT NULL);

-- AddForeignKey
ALTER TABLE "members" ADD CONSTRAINT "members_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_member_id_fkey" FOREIGN KEY ("member_id") REFERENCES "members"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "audit_entries" ADD CONSTRAINT "audit_entries_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "reviews" ADD CONSTRAINT "reviews_trace_id_fkey" FOREIGN KEY ("trace_id") REFERENCES "traces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "review_queues" ADD CONSTRAINT "review_queues_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "queue_items" ADD CONSTRAINT "queue_items_queue_id_fkey" FOREIGN KEY ("queue_id") REFERENCES "review_queues"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "queue_items" ADD CONSTRAINT "queue_items_case_run_id_fkey" FOREIGN KEY ("case_run_id") REFERENCES "case_runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "queue_items" ADD CONSTRAINT "queue_items_trace_id_fkey" FOREIGN KEY ("trace_id") REFERENCES "traces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- An author was a name. It becomes the one token that had that name then, and the scope that the act took. Where there
-- were several, nothing tells them apart, so they stay one author, under an id that is made from the name.
CREATE FUNCTION author_of(workspace UUID, author TEXT, made_at TIMESTAMPTZ, scope TEXT) RETURNS UUID AS $$
  SELECT CASE WHEN count(*) = 1 THEN (array_agg(id))[1]
    ELSE encode(substr(sha256(convert_to(workspace || author, 'UTF8')), 1, 16), 'hex')::UUID END
  FROM (
    SELECT id FROM tokens
    WHERE workspace_id = workspace AND name = author AND scope = ANY (scopes)
      AND created_at <= made_at AND (revoked_at IS NULL OR revoked_at >= made_at)
    UNION ALL
    SELECT '00000000-0000-7000-8000-000000000001'
    WHERE workspace = '00000000-0000-7000-8000-000000000000' AND author = 'admin'
  ) AS possible
$$ LANGUAGE sql STABLE;

UPDATE "reviews" SET author_id = author_of(workspace_id, author, created_at, 'review:write');
UPDATE "promotions" SET author_id = author_of(workspace_id, author, created_at, 'target:write');
UPDATE "experiments" SET author_id = author_of(workspace_id, author, created_at, 'run:write');
UPDATE "versions" SET author_id = author_of(workspace_id, author, versions.created_at, 'target:write')
FROM targets WHERE targets.id = target_id;
UPDATE "activations" SET author_id = author_of(workspace_id, author, activations.created_at, 'target:write')
FROM targets WHERE targets.id = target_id;
UPDATE "candidates" SET author_id = author_of(workspace_id, author, candidates.created_at, 'target:write')
FROM targets WHERE targets.id = target_id;
UPDATE "runs" SET author_id = CASE
  WHEN token_id IS NOT NULL THEN token_id
  WHEN "trigger" = 'SCHEDULE' THEN '00000000-0000-7000-8000-000000000002'
  WHEN "trigger" = 'CANARY' THEN author_of(workspace_id, author, created_at, 'target:write')
  ELSE author_of(workspace_id, author, created_at, 'run:write') END;
DROP FUNCTION author_of;

ALTER TABLE "runs" DROP COLUMN "token_id";
ALTER TABLE "reviews" ALTER COLUMN "author_id" SET NOT NULL;
ALTER TABLE "promotions" ALTER COLUMN "author_id" SET NOT NULL;
ALTER TABLE "experiments" ALTER COLUMN "author_id" SET NOT NULL;
ALTER TABLE "versions" ALTER COLUMN "author_id" SET NOT NULL;
ALTER TABLE "activations" ALTER COLUMN "author_id" SET NOT NULL;
ALTER TABLE "candidates" ALTER COLUMN "author_id" SET NOT NULL;
ALTER TABLE "runs" ALTER COLUMN "author_id" SET NOT NULL;

UPDATE "reviews" SET is_current = false WHERE EXISTS (
  SELECT FROM reviews AS later
  WHERE later.case_run_id = reviews.case_run_id AND later.author_id = reviews.author_id AND later.id > reviews.id
    AND (later.metric, later.label, later.step, later.turn)
      IS NOT DISTINCT FROM (reviews.metric, reviews.label, reviews.step, reviews.turn));

-- A token that could do everything still can. Otherwise nothing in its workspace could ever hold a newer scope.
UPDATE "tokens" SET "role" = 'ADMIN' WHERE scopes @> ARRAY[
  'project:write', 'model:write', 'target:write', 'test_case:write', 'run:write', 'eval_suite:write', 'review:write',
  'webhook:write', 'token:write'];
