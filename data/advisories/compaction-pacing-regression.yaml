title: Compaction can crowd out other work
summary: >-
  Compaction timed its pauses with a ticker. When batches are slow they run back to back, leaving no
  room for other work.
level: caution
severity: medium
harm: regression
appliesTo: server
ranges:
  - { introduced: 3.5.16, fixed: 3.5.19 }
references:
  - https://github.com/etcd-io/etcd/blob/main/CHANGELOG/CHANGELOG-3.5.md
  - https://github.com/etcd-io/etcd/pull/19405
verifiedBy: >-
  git: PR #19405 (4fb86ebe9) first in v3.5.19. The ticker is present in kvstore_compaction.go only
  in v3.5.16 to v3.5.18.
confidence: verified
