-- CreateEnum
CREATE TYPE "ModelApi" AS ENUM ('chat', 'responses', 'anthropic');

-- AlterTable
ALTER TABLE "models" ADD COLUMN     "api" "ModelApi",
ADD COLUMN     "cached_input_price" DOUBLE PRECISION,
ADD COLUMN     "entra_client_id" TEXT;
