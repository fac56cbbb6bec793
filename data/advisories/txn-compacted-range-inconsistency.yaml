title: Transaction reading a compacted revision can make members diverge
summary: >-
  A transaction's reads ran only on the member that took the request. When one asked for a compacted
  revision, that member rejected the transaction and its peers committed it.
level: note
severity: low
harm: corruption
appliesTo: server
condition: Needs a transaction holding a read at an explicit revision; the Kubernetes client wrapper
  (v3.6.8) builds none.
ranges:
  - { introduced: 3.1.0, fixed: 3.7.0 }
disclosed: 2024-10-02
references:
  - https://github.com/etcd-io/etcd/issues/18667
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/21432
verifiedBy: >-
  git: PR #21432 (bb5725264) first in v3.7.0. removeNeedlessRangeReqs is in every tag from v3.1.0 to
  v3.5.33 and v3.6.14, and gone in v3.7.0. No backport seen.
confidence: verified
