title: No rolling upgrade to 3.5 with auth on
summary: >-
  3.4 and 3.5 log auth entries differently, so a cluster with auth on must not run both at once.
level: note
severity: low
appliesTo: upgrade
condition: Only with etcd's built-in auth enabled, which Kubernetes does not rely on.
needsEtcdAuth: true
ranges:
  - { introduced: 3.4.0, fixed: 3.5.0 }
targetRanges:
  - { introduced: 3.5.0, fixed: 3.6.0 }
references:
  - https://etcd.io/docs/v3.7/upgrades/upgrade_3_5/
  - https://github.com/etcd-io/etcd/pull/11943
verifiedBy: >-
  upgrade_3_5.md.
confidence: verified
