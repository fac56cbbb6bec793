title: Delete event missing for a watch opened at the compaction revision
summary: >-
  The index rebuild skipped keys of which only a tombstone was left, so a watch that starts at that
  revision may get no delete event.
level: caution
severity: medium
harm: wrong-results
appliesTo: server
ranges:
  - { introduced: '0', fixed: 3.4.36 }
  - { introduced: 3.5.0, fixed: 3.5.18 }
references:
  - https://github.com/etcd-io/etcd/issues/19179
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/19251
  - https://github.com/etcd-io/etcd/pull/19249
verifiedBy: >-
  git: PR #19251 (5b1fff8c5) first in v3.4.36; PR #19249 (a7ab766ff) first in v3.5.18. Upstream
  dates it to 3.4 or earlier; the true start is unknown.
confidence: verified
