title: A member can apply entries twice after it receives a snapshot
summary: >-
  While a member installed the leader's snapshot, it wrote its own older applied index over the
  snapshot's. After a restart it could apply entries twice or fail to start.
level: caution
severity: high
harm: corruption
appliesTo: server
ranges:
  - { introduced: 3.5.0, fixed: 3.5.3 }
references:
  - https://github.com/etcd-io/etcd/pull/13933
verifiedBy: >-
  git: PR #13933 (4002aa51b) first in v3.5.3. The hook that writes the index (OnPreCommitUnsafe)
  first appears in v3.5.0.
confidence: verified
