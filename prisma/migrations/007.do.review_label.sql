-- AlterTable
ALTER TABLE "reviews" ADD COLUMN     "label" TEXT;
