-- AlterTable
ALTER TABLE "case_runs" ADD COLUMN     "warnings" JSON;
