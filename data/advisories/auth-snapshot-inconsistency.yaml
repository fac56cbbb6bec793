title: New members diverge when auth is on
summary: >-
  After restoring the leader's snapshot, a member started with no cached permissions, so it denied
  writes that the other members accepted.
level: note
severity: low
harm: corruption
appliesTo: server
condition: Only with etcd's built-in auth enabled, which Kubernetes does not rely on.
needsEtcdAuth: true
ranges:
  - { introduced: 3.4.20, fixed: 3.4.22 }
  - { introduced: 3.5.5, fixed: 3.5.6 }
disclosed: 2022-10-11
references:
  - https://github.com/etcd-io/etcd/issues/14571
  - https://github.com/kubernetes/kubernetes/pull/114064
  - https://github.com/etcd-io/etcd/pull/14649
  - https://github.com/etcd-io/etcd/pull/14648
verifiedBy: >-
  git: PR #14649 (7c1499d3b) first in v3.4.22; PR #14648 (17cb291f1) first in v3.5.6. The cache
  rework (#14230, #14227) first appears in v3.4.20 and v3.5.5; matches the announced range quoted in
  kubernetes PR #114064.
confidence: verified
