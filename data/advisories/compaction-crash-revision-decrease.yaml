title: Revision can go backwards after a crash in compaction
summary: >-
  A crash while compacting the latest revision, when that revision is a deletion, can bring the
  member back with a smaller revision number.
level: caution
severity: medium
harm: corruption
appliesTo: server
condition: Crash during compaction.
ranges:
  - { introduced: '0', fixed: 3.4.32 }
  - { introduced: 3.5.0, fixed: 3.5.14 }
references:
  - https://github.com/etcd-io/etcd/issues/17780
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/17864
  - https://github.com/etcd-io/etcd/pull/17865
verifiedBy: >-
  git: PR #17864 (1d02c16e2) first in v3.4.32; PR #17865 (a7a8fb82c) first in v3.5.14. Upstream
  dates it to 3.4 or earlier; the true start is unknown.
confidence: verified
