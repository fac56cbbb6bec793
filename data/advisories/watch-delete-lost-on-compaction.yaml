title: Delete event dropped when compaction lands on it
summary: >-
  A compaction at the very revision of a deletion dropped the tombstone, and a watch from that
  revision got no delete event.
level: caution
severity: medium
harm: wrong-results
appliesTo: server
ranges:
  - { introduced: '0', fixed: 3.4.34 }
  - { introduced: 3.5.0, fixed: 3.5.16 }
references:
  - https://github.com/etcd-io/etcd/issues/18089
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/18475
  - https://github.com/etcd-io/etcd/pull/18474
verifiedBy: >-
  git: PR #18475 (43077f4d5) first in v3.4.34; PR #18474 (7749649cd) first in v3.5.16. Upstream
  dates it to 3.4 or earlier; the true start is unknown.
confidence: verified
