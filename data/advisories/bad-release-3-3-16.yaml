title: 3.3.16 was disowned by upstream
summary: >-
  This tag's Go module hash may not match between GitHub and a module proxy, and its binaries are
  unsigned. etcd published 3.3.17 in its place.
level: caution
severity: medium
appliesTo: client
ranges:
  - { introduced: 3.3.16, fixed: 3.3.17 }
references:
  - https://github.com/etcd-io/etcd/issues/11241
  - https://github.com/etcd-io/etcd/blob/main/CHANGELOG/CHANGELOG-3.3.md
verifiedBy: >-
  Changelog sections v3.3.16 and v3.3.17.
confidence: verified
