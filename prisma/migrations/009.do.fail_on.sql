-- CreateEnum
CREATE TYPE "fail_on" AS ENUM ('DROP', 'SIGNIFICANT');

-- AlterTable
ALTER TABLE "canaries" ADD COLUMN     "fail_on" "fail_on" NOT NULL DEFAULT 'DROP';

-- AlterTable
ALTER TABLE "suites" ADD COLUMN     "canary_fail_on" "fail_on" NOT NULL DEFAULT 'DROP';
