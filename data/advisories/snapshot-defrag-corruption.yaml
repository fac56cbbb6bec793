title: Defragmenting while a snapshot is applied can corrupt the database
summary: >-
  Nothing kept a defragmentation from running while the leader's snapshot was being installed.
  Together they can corrupt the backend or cause a panic.
level: caution
severity: medium
harm: corruption
appliesTo: server
condition: Online defragmentation overlaps with receiving a leader snapshot.
ranges:
  - { introduced: '0', fixed: 3.4.38 }
  - { introduced: 3.5.0, fixed: 3.5.23 }
  - { introduced: 3.6.0, fixed: 3.6.5 }
references:
  - https://github.com/etcd-io/etcd/issues/20271
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/20659
  - https://github.com/etcd-io/etcd/pull/20653
  - https://github.com/etcd-io/etcd/pull/20650
verifiedBy: >-
  git: PR #20659 (ccad43203) first in v3.4.38; PR #20653 (ed06f0199) first in v3.5.23; PR #20650
  (4f9471818) first in v3.6.5. Upstream dates it to 3.4 or earlier; the true start is unknown.
confidence: verified
