-- CreateTable
CREATE TABLE "Snapshot" (
    "seq" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "takenAt" TIMESTAMPTZ(3) NOT NULL,
    "origin" TEXT NOT NULL,
    "failingSources" TEXT[],

    CONSTRAINT "Snapshot_pkey" PRIMARY KEY ("seq")
);

-- CreateTable
CREATE TABLE "Project" (
    "id" TEXT NOT NULL,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ProjectProfile" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "project" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "repository" TEXT NOT NULL,
    "packaging" TEXT NOT NULL,
    "clientIsApiserver" BOOLEAN NOT NULL,
    "sources" TEXT[],
    "bundledDate" TEXT,
    "bundledCredit" TEXT,

    CONSTRAINT "ProjectProfile_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Release" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "project" TEXT NOT NULL,
    "ref" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "line" TEXT NOT NULL,
    "commit" TEXT,
    "movedFrom" TEXT,
    "date" TEXT,
    "origin" TEXT NOT NULL,
    "kubernetes" TEXT[],
    "pinSetId" TEXT NOT NULL,

    CONSTRAINT "Release_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PinSet" (
    "id" TEXT NOT NULL,

    CONSTRAINT "PinSet_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Pin" (
    "parentId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "site" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "audience" TEXT NOT NULL,
    "path" TEXT,
    "lineNumber" INTEGER,
    "raw" TEXT,
    "version" TEXT,
    "commitsAhead" INTEGER NOT NULL,
    "image" TEXT,
    "kubernetes" TEXT[],
    "followsServer" BOOLEAN NOT NULL,
    "upstreamRepository" TEXT,
    "upstreamRef" TEXT,
    "upstreamCommit" TEXT,
    "note" TEXT,
    "problem" TEXT,

    CONSTRAINT "Pin_pkey" PRIMARY KEY ("parentId","position")
);

-- CreateTable
CREATE TABLE "PinChange" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "project" TEXT NOT NULL,
    "line" TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "date" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "fromRaw" TEXT,
    "fromVersion" TEXT,
    "toRaw" TEXT,
    "toVersion" TEXT,
    "pullRequest" INTEGER,
    "cherryPickOf" INTEGER,
    "firstRelease" TEXT,

    CONSTRAINT "PinChange_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Judgement" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "project" TEXT NOT NULL,
    "ref" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "findingSetId" TEXT NOT NULL,

    CONSTRAINT "Judgement_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FindingSet" (
    "id" TEXT NOT NULL,

    CONSTRAINT "FindingSet_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Finding" (
    "parentId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "rule" TEXT NOT NULL,
    "level" TEXT NOT NULL,
    "about" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "message" TEXT NOT NULL,
    "version" TEXT,
    "fixedIn" TEXT,
    "subjects" TEXT[],

    CONSTRAINT "Finding_pkey" PRIMARY KEY ("parentId","position")
);

-- CreateTable
CREATE TABLE "Image" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "origin" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "digest" TEXT,
    "kind" TEXT,
    "basis" TEXT,
    "basisSource" TEXT,
    "platformsRead" BOOLEAN NOT NULL,
    "entrypointRead" BOOLEAN NOT NULL,
    "entrypoint" TEXT[],
    "shell" BOOLEAN,

    CONSTRAINT "Image_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ImagePlatform" (
    "parentId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "platform" TEXT NOT NULL,
    "configPlatform" TEXT,
    "digest" TEXT,
    "size" DOUBLE PRECISION,

    CONSTRAINT "ImagePlatform_pkey" PRIMARY KEY ("parentId","position")
);

-- CreateTable
CREATE TABLE "ImageFile" (
    "parentId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "size" DOUBLE PRECISION,
    "sha256" TEXT,
    "linkTo" TEXT,

    CONSTRAINT "ImageFile_pkey" PRIMARY KEY ("parentId","position")
);

-- CreateTable
CREATE TABLE "ImageSighting" (
    "parentId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "digest" TEXT NOT NULL,
    "firstSeen" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ImageSighting_pkey" PRIMARY KEY ("parentId","position")
);

-- CreateTable
CREATE TABLE "Advisory" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "position" INTEGER NOT NULL,
    "level" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "harm" TEXT,
    "appliesTo" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "condition" TEXT,
    "needsEtcdAuth" BOOLEAN NOT NULL,
    "maxMinorsUp" INTEGER,
    "maxMinorsDown" INTEGER,
    "aliases" TEXT[],
    "disclosed" TEXT,
    "references" TEXT[],
    "verifiedBy" TEXT NOT NULL,
    "confidence" TEXT NOT NULL,

    CONSTRAINT "Advisory_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AdvisoryRange" (
    "parentId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "purpose" TEXT NOT NULL,
    "introduced" TEXT NOT NULL,
    "fixed" TEXT,
    "until" TEXT,
    "effect" TEXT,

    CONSTRAINT "AdvisoryRange_pkey" PRIMARY KEY ("parentId","position")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "minor" TEXT NOT NULL,
    "through" TEXT NOT NULL,
    "date" TEXT NOT NULL,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "EtcdRelease" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "version" TEXT NOT NULL,
    "date" TEXT NOT NULL,
    "commit" TEXT NOT NULL,

    CONSTRAINT "EtcdRelease_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SupportLine" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "validFrom" INTEGER NOT NULL,
    "validTo" INTEGER,
    "project" TEXT NOT NULL,
    "line" TEXT NOT NULL,
    "origin" TEXT NOT NULL,
    "released" TEXT,
    "maintenanceFrom" TEXT,
    "endOfLife" TEXT,
    "cherryPickDeadlines" TEXT[],

    CONSTRAINT "SupportLine_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Event" (
    "seq" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "project" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "line" TEXT NOT NULL,
    "ref" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "summary" TEXT NOT NULL,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("seq","position")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL,
    "finishedAt" TIMESTAMPTZ(3),
    "outcome" TEXT NOT NULL,
    "snapshot" TEXT,
    "log" TEXT[],

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Source" (
    "id" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "lastSuccess" TIMESTAMPTZ(3),
    "lastAttempt" TIMESTAMPTZ(3),
    "error" TEXT,

    CONSTRAINT "Source_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Lease" (
    "name" TEXT NOT NULL,
    "holder" TEXT NOT NULL,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Lease_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "Memo" (
    "scope" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,

    CONSTRAINT "Memo_pkey" PRIMARY KEY ("scope","key")
);

-- CreateIndex
CREATE UNIQUE INDEX "Snapshot_id_key" ON "Snapshot"("id");

-- CreateIndex
CREATE INDEX "ProjectProfile_validTo_key_idx" ON "ProjectProfile"("validTo", "key");

-- CreateIndex
CREATE INDEX "ProjectProfile_validFrom_idx" ON "ProjectProfile"("validFrom");

-- CreateIndex
CREATE INDEX "Release_validTo_key_idx" ON "Release"("validTo", "key");

-- CreateIndex
CREATE INDEX "Release_validFrom_idx" ON "Release"("validFrom");

-- CreateIndex
CREATE INDEX "Release_pinSetId_idx" ON "Release"("pinSetId");

-- CreateIndex
CREATE INDEX "PinChange_validTo_key_idx" ON "PinChange"("validTo", "key");

-- CreateIndex
CREATE INDEX "PinChange_validFrom_idx" ON "PinChange"("validFrom");

-- CreateIndex
CREATE INDEX "Judgement_validTo_key_idx" ON "Judgement"("validTo", "key");

-- CreateIndex
CREATE INDEX "Judgement_validFrom_idx" ON "Judgement"("validFrom");

-- CreateIndex
CREATE INDEX "Judgement_findingSetId_idx" ON "Judgement"("findingSetId");

-- CreateIndex
CREATE INDEX "Image_validTo_key_idx" ON "Image"("validTo", "key");

-- CreateIndex
CREATE INDEX "Image_validFrom_idx" ON "Image"("validFrom");

-- CreateIndex
CREATE INDEX "Advisory_validTo_key_idx" ON "Advisory"("validTo", "key");

-- CreateIndex
CREATE INDEX "Advisory_validFrom_idx" ON "Advisory"("validFrom");

-- CreateIndex
CREATE INDEX "Review_validTo_key_idx" ON "Review"("validTo", "key");

-- CreateIndex
CREATE INDEX "Review_validFrom_idx" ON "Review"("validFrom");

-- CreateIndex
CREATE INDEX "EtcdRelease_validTo_key_idx" ON "EtcdRelease"("validTo", "key");

-- CreateIndex
CREATE INDEX "EtcdRelease_validFrom_idx" ON "EtcdRelease"("validFrom");

-- CreateIndex
CREATE INDEX "SupportLine_validTo_key_idx" ON "SupportLine"("validTo", "key");

-- CreateIndex
CREATE INDEX "SupportLine_validFrom_idx" ON "SupportLine"("validFrom");

-- AddForeignKey
ALTER TABLE "ProjectProfile" ADD CONSTRAINT "ProjectProfile_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProjectProfile" ADD CONSTRAINT "ProjectProfile_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ProjectProfile" ADD CONSTRAINT "ProjectProfile_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Release" ADD CONSTRAINT "Release_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Release" ADD CONSTRAINT "Release_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Release" ADD CONSTRAINT "Release_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Release" ADD CONSTRAINT "Release_pinSetId_fkey" FOREIGN KEY ("pinSetId") REFERENCES "PinSet"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Pin" ADD CONSTRAINT "Pin_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "PinSet"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PinChange" ADD CONSTRAINT "PinChange_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PinChange" ADD CONSTRAINT "PinChange_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PinChange" ADD CONSTRAINT "PinChange_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgement" ADD CONSTRAINT "Judgement_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgement" ADD CONSTRAINT "Judgement_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgement" ADD CONSTRAINT "Judgement_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Judgement" ADD CONSTRAINT "Judgement_findingSetId_fkey" FOREIGN KEY ("findingSetId") REFERENCES "FindingSet"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "FindingSet"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Image" ADD CONSTRAINT "Image_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Image" ADD CONSTRAINT "Image_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ImagePlatform" ADD CONSTRAINT "ImagePlatform_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Image"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ImageFile" ADD CONSTRAINT "ImageFile_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Image"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ImageSighting" ADD CONSTRAINT "ImageSighting_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Image"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Advisory" ADD CONSTRAINT "Advisory_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Advisory" ADD CONSTRAINT "Advisory_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AdvisoryRange" ADD CONSTRAINT "AdvisoryRange_parentId_fkey" FOREIGN KEY ("parentId") REFERENCES "Advisory"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "EtcdRelease" ADD CONSTRAINT "EtcdRelease_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "EtcdRelease" ADD CONSTRAINT "EtcdRelease_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SupportLine" ADD CONSTRAINT "SupportLine_validFrom_fkey" FOREIGN KEY ("validFrom") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SupportLine" ADD CONSTRAINT "SupportLine_validTo_fkey" FOREIGN KEY ("validTo") REFERENCES "Snapshot"("seq") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SupportLine" ADD CONSTRAINT "SupportLine_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Event" ADD CONSTRAINT "Event_seq_fkey" FOREIGN KEY ("seq") REFERENCES "Snapshot"("seq") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Event" ADD CONSTRAINT "Event_project_fkey" FOREIGN KEY ("project") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_snapshot_fkey" FOREIGN KEY ("snapshot") REFERENCES "Snapshot"("id") ON DELETE SET NULL ON UPDATE CASCADE;
