title: Upgrade guide asks for 3.6.11 before 3.7
summary: >-
  etcd's upgrade guide expects 3.6.11 or later on all members, and cautions that a rolling upgrade
  from an earlier patch may fail.
level: caution
severity: high
appliesTo: upgrade
ranges:
  - { introduced: 3.6.0, fixed: 3.6.11 }
targetRanges:
  - { introduced: 3.7.0, fixed: 3.8.0 }
disclosed: 2026-06-08
references:
  - https://etcd.io/docs/v3.7/upgrades/upgrade_3_7/
  - https://github.com/etcd-io/website/issues/1165
verifiedBy: >-
  upgrade_3_7.md (added 2026-06-08) and website issue #1165. Neither names a specific bug.
confidence: verified
