title: Linearizable reads can return stale data
summary: >-
  Every retry of a read-index request carried the same id, so a paused process could serve a read
  that lacks finished writes. The same patches close a similar race around leader changes.
level: caution
severity: medium
harm: wrong-results
appliesTo: server
condition: 'Rare timing: a paused process around a leader change. Found by simulation testing.'
ranges:
  - { introduced: 3.4.20, fixed: 3.4.42 }
  - { introduced: 3.5.0, fixed: 3.5.28 }
  - { introduced: 3.6.0, fixed: 3.6.9 }
references:
  - https://github.com/etcd-io/etcd/issues/20418
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/21423
  - https://github.com/etcd-io/etcd/pull/21421
  - https://github.com/etcd-io/etcd/pull/21417
verifiedBy: >-
  git: PR #21423 (32ca15d05) first in v3.4.42; PR #21421 (7198b2f63) first in v3.5.28; PR #21417
  (c4174a87e) first in v3.6.9. Start versions from the robustness table; the 3.4 retry backport
  (#14269) is first in v3.4.20.
confidence: verified
