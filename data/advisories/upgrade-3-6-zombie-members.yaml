title: Removed members can reappear on 3.6
summary: >-
  Members that were removed long ago may return after the upgrade and make the cluster unusable.
  3.5.26 cleans up their records, and etcd names no other safe way to upgrade.
level: known-bad
severity: high
harm: crash
appliesTo: upgrade
ranges:
  - { introduced: 3.5.0, fixed: 3.5.26 }
targetRanges:
  - { introduced: 3.6.0, fixed: 3.7.0 }
disclosed: 2025-12-17
references:
  - https://github.com/etcd-io/etcd/issues/20967
  - https://etcd.io/blog/2025/zombie_members_upgrade/
  - https://github.com/etcd-io/etcd/pull/20995
verifiedBy: >-
  git: PR #20995 (83553fccb) first in v3.5.26. Upstream post says no cluster can be ruled out.
confidence: verified
