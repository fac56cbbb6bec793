title: Watch can go back in time after a partition
summary: >-
  After catching up from the leader's snapshot, a member may replay old revisions to its watchers.
level: caution
severity: medium
harm: wrong-results
appliesTo: server
ranges:
  - { introduced: '0', fixed: 3.4.25 }
  - { introduced: 3.5.0, fixed: 3.5.8 }
references:
  - https://github.com/etcd-io/etcd/issues/15271
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/15520
  - https://github.com/etcd-io/etcd/pull/15515
verifiedBy: >-
  git: PR #15520 (46ae7ebd9) first in v3.4.25; PR #15515 (15b3756ab) first in v3.5.8. Upstream dates
  it to 3.4 or earlier; the true start is unknown.
confidence: verified
