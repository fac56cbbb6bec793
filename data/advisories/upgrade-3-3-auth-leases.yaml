title: Lease expiry can make members diverge during the move to 3.3
summary: >-
  Under auth, a 3.3 member may reject a lease revocation from an early 3.2 member. Upgrade to 3.2.31
  before 3.3.
level: note
severity: low
harm: corruption
appliesTo: upgrade
condition: Only with etcd's built-in auth enabled, which Kubernetes does not rely on.
needsEtcdAuth: true
ranges:
  - { introduced: 3.2.0, fixed: 3.2.31 }
targetRanges:
  - { introduced: 3.3.0, fixed: 3.4.0 }
references:
  - https://github.com/etcd-io/etcd/issues/11689
  - https://etcd.io/docs/v3.7/upgrades/upgrade_3_3/
  - https://github.com/etcd-io/etcd/pull/11691
verifiedBy: >-
  git: PR #11691 (17acb6120) first in v3.2.31. upgrade_3_3.md.
confidence: verified
