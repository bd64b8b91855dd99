-- AlterTable
ALTER TABLE "case_runs" ADD COLUMN     "metadata" JSON;

-- AlterTable
ALTER TABLE "reviews" ADD COLUMN     "turn" INTEGER;
