title: Lease renewal slowdown
summary: >-
  Renewing a lease takes longer, because each renewal also confirms leadership.
level: note
severity: low
harm: regression
appliesTo: server
condition: Clients that renew leases heavily.
ranges:
  - { introduced: 3.4.31, fixed: 3.4.34 }
  - { introduced: 3.5.13, fixed: 3.5.16 }
references:
  - https://github.com/etcd-io/etcd/blob/main/CHANGELOG/CHANGELOG-3.5.md
  - https://github.com/etcd-io/etcd/pull/18440
  - https://github.com/etcd-io/etcd/pull/18439
verifiedBy: >-
  git: PR #18440 (1956a4783) first in v3.4.34; PR #18439 (1c62564ef) first in v3.5.16.
  ensureLeadership first appears in v3.4.31 and v3.5.13.
confidence: verified
