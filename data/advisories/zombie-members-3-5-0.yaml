title: Long-removed members come back on 3.5.0
summary: >-
  After an upgrade from an earlier minor, members that were removed in the past may return and
  refuse to be removed again. The cluster can lose quorum, or a kubeadm upgrade can stall.
level: known-bad
severity: high
harm: crash
appliesTo: server
condition: Data directory with earlier membership changes.
ranges:
  - { introduced: 3.5.0, fixed: 3.5.1 }
disclosed: 2021-07-08
references:
  - https://github.com/etcd-io/etcd/issues/13196
  - https://github.com/kubernetes/kubernetes/issues/106589
  - https://github.com/etcd-io/etcd/pull/13348
verifiedBy: >-
  git: PR #13348 (4312298b7) first in v3.5.1. Changelog v3.5.1. Distinct from the zombie members
  seen when moving to 3.6.
confidence: verified
