title: Watch on a future revision receives older events
summary: >-
  Restoring a snapshot could rewind a watcher that waits for a future revision, which then gets
  events or progress notifications from before it.
level: caution
severity: medium
harm: wrong-results
appliesTo: server
condition: Watch opened on a lagging member that then receives a snapshot.
ranges:
  - { introduced: '0', fixed: 3.4.38 }
  - { introduced: 3.5.0, fixed: 3.5.22 }
  - { introduced: 3.6.0, fixed: 3.6.2 }
references:
  - https://github.com/etcd-io/etcd/issues/20221
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/20291
  - https://github.com/etcd-io/etcd/pull/20290
  - https://github.com/etcd-io/etcd/pull/20286
verifiedBy: >-
  git: PR #20291 (c983d5263) first in v3.4.38; PR #20290 (2d72ea1b8) first in v3.5.22; PR #20286
  (438287a59) first in v3.6.2. Upstream dates it to 3.4 or earlier; the true start is unknown.
confidence: verified
