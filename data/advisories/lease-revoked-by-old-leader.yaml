title: A former leader can revoke live leases
summary: >-
  A deposed leader's lease revocations were still applied, so keys could expire too soon.
level: note
severity: low
harm: data-loss
appliesTo: server
ranges:
  - { introduced: '0', fixed: 3.4.31 }
  - { introduced: 3.5.0, fixed: 3.5.13 }
references:
  - https://github.com/etcd-io/etcd/blob/main/CHANGELOG/CHANGELOG-3.5.md
  - https://github.com/etcd-io/etcd/pull/17465
  - https://github.com/etcd-io/etcd/pull/17425
verifiedBy: >-
  git: PR #17465 (ff278c49c) first in v3.4.31; PR #17425 (9ffba74e6) first in v3.5.13. Start unknown.
confidence: verified
