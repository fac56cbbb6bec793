title: Lagging watchers miss events after a snapshot restore
summary: >-
  When a member restored a snapshot, it lost track of watchers that had not caught up yet, and they
  missed events.
level: known-bad
severity: high
harm: wrong-results
appliesTo: server
ranges:
  - { introduced: '0', fixed: 3.1.12 }
  - { introduced: 3.2.0, fixed: 3.2.16 }
  - { introduced: 3.3.0, fixed: 3.3.1 }
references:
  - https://github.com/etcd-io/etcd/issues/9086
  - https://github.com/etcd-io/etcd/pull/9281
  - https://github.com/etcd-io/etcd/commit/b6373f16255f88314a29932c58b0c143e4eeae77
  - https://github.com/etcd-io/etcd/commit/e08abbeae44289d91306c95cb8f6d399a7f0d4dc
  - https://github.com/etcd-io/etcd/commit/eaf7d631ad4140d78f63fd056c1749573e23d36b
verifiedBy: >-
  git: commit (b6373f162) first in v3.1.12; commit (e08abbeae) first in v3.2.16; commit (eaf7d631a)
  first in v3.3.1. Start unknown.
confidence: verified
