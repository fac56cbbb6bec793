title: Upgrade guide asks for 3.5.32 before 3.6
summary: >-
  etcd's upgrade guide now expects 3.5.32 or later on all members. For the upgrade, 3.5.32 adds
  only tools for leftover v2 data to what 3.5.26 has.
level: caution
severity: medium
appliesTo: upgrade
ranges:
  - { introduced: 3.5.0, fixed: 3.5.32 }
targetRanges:
  - { introduced: 3.6.0, fixed: 3.7.0 }
disclosed: 2026-08-03
references:
  - https://etcd.io/docs/v3.6/upgrades/upgrade_3_6/
  - https://github.com/etcd-io/etcd/pull/21897
  - https://github.com/etcd-io/etcd/pull/21889
verifiedBy: >-
  git: PR #21897 (9fa32241f) first in v3.5.32; PR #21889 (96cf07610) first in v3.5.32.
  upgrade_3_6.md; headline floor raised on 2026-08-03 (website commit 5a5c2009).
confidence: verified
