title: etcd 3.4 and older receive no more fixes
summary: >-
  3.4 ended with 3.4.45 on 1 June 2026. Security fixes since then are in 3.5 and later only.
level: caution
severity: medium
appliesTo: server
ranges:
  - { introduced: '0', until: 3.5.0 }
disclosed: 2026-06-01
references:
  - https://etcd.io/blog/2026/june-patch-release/
  - https://github.com/etcd-io/etcd/blob/main/CHANGELOG/CHANGELOG-3.4.md
verifiedBy: >-
  Changelog v3.4.45 and the June 2026 release post.
confidence: verified
