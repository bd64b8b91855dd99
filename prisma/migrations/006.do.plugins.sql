-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "plugins" JSONB;

-- AlterTable
ALTER TABLE "workers" ADD COLUMN     "plugins" JSONB NOT NULL DEFAULT '{}';
