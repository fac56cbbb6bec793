title: Deadlock in the key-value store
summary: >-
  A member can hang on a lock in its MVCC store.
level: caution
severity: medium
harm: hang
appliesTo: server
ranges:
  - { introduced: '0', fixed: 3.3.21 }
  - { introduced: 3.4.0, fixed: 3.4.8 }
references:
  - https://github.com/etcd-io/etcd/pull/11817
  - https://github.com/etcd-io/etcd/commit/5f799922a84795a7dbd5c0577bc3c3e6e42baaf5
  - https://github.com/etcd-io/etcd/commit/aa75e90ac8ecfbd0cbf3cb6f3ecaa33253559da2
verifiedBy: >-
  git: commit (5f799922a) first in v3.3.21; commit (aa75e90ac) first in v3.4.8. Start not
  established, so 3.2 and older may be flagged wrongly. The fixing releases have their own restart
  bug; use 3.3.22 or 3.4.9.
confidence: partial
