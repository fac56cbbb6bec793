-- AlterTable
ALTER TABLE "Pull" ADD COLUMN     "afterGoMod" JSONB,
ADD COLUMN     "beforeGoMod" JSONB;

-- CreateTable
CREATE TABLE "EtcdGoMods" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "version" TEXT NOT NULL,
    "changes" TEXT[],

    CONSTRAINT "EtcdGoMods_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LineModules" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "project" TEXT NOT NULL,
    "ref" TEXT NOT NULL,
    "go" TEXT NOT NULL,
    "modules" JSONB NOT NULL,
    "excluded" TEXT[],
    "problem" TEXT,
    "tool" TEXT NOT NULL,
    "unwanted" TEXT[],
    "pinned" TEXT[],
    "keptFor" JSONB,

    CONSTRAINT "LineModules_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "EtcdGoMods_validTo_key_idx" ON "EtcdGoMods"("validTo", "key");

-- CreateIndex
CREATE INDEX "EtcdGoMods_validFrom_idx" ON "EtcdGoMods"("validFrom");

-- CreateIndex
CREATE INDEX "LineModules_validTo_key_idx" ON "LineModules"("validTo", "key");

-- CreateIndex
CREATE INDEX "LineModules_validFrom_idx" ON "LineModules"("validFrom");

-- AddForeignKey
ALTER TABLE "EtcdGoMods" ADD CONSTRAINT "EtcdGoMods_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "EtcdGoMods" ADD CONSTRAINT "EtcdGoMods_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LineModules" ADD CONSTRAINT "LineModules_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LineModules" ADD CONSTRAINT "LineModules_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;
