title: Higher memory use on large clusters
summary: >-
  etcd holds on to events from one watcher catch-up to the next. In one test with 250 nodes, peak
  memory was about 2.6 times what 3.5 needed.
level: caution
severity: medium
harm: regression
appliesTo: server
condition: Large or busy clusters.
ranges:
  - { introduced: 3.6.0, fixed: 3.6.9 }
disclosed: 2026-02-24
references:
  - https://github.com/etcd-io/etcd/issues/21355
  - https://github.com/etcd-io/etcd/pull/21443
verifiedBy: >-
  git: PR #21443 (59a0f86ff) first in v3.6.9. rangeEventsWithReuse is present only in v3.6.0 to
  v3.6.8.
confidence: verified
