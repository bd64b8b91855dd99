-- AlterTable
ALTER TABLE "runs" ADD COLUMN     "command_id" UUID;
