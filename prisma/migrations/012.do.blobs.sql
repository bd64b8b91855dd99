-- CreateTable
CREATE TABLE "blobs" (
    "workspace_id" UUID NOT NULL,
    "hash" UUID NOT NULL,
    "size" INTEGER NOT NULL,
    "value" JSON NOT NULL,

    CONSTRAINT "blobs_pkey" PRIMARY KEY ("workspace_id","hash")
);

-- CreateTable
CREATE TABLE "blob_uses" (
    "workspace_id" UUID NOT NULL,
    "hash" UUID NOT NULL,
    "run_id" UUID NOT NULL,

    CONSTRAINT "blob_uses_pkey" PRIMARY KEY ("workspace_id","hash","run_id")
);

-- CreateIndex
CREATE INDEX "blob_uses_run_id_idx" ON "blob_uses"("run_id");

-- AddForeignKey
ALTER TABLE "blobs" ADD CONSTRAINT "blobs_workspace_id_fkey" FOREIGN KEY ("workspace_id") REFERENCES "workspaces"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "blob_uses" ADD CONSTRAINT "blob_uses_workspace_id_hash_fkey" FOREIGN KEY ("workspace_id", "hash") REFERENCES "blobs"("workspace_id", "hash") ON DELETE NO ACTION ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "blob_uses" ADD CONSTRAINT "blob_uses_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
