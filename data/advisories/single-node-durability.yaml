title: Single-member cluster can lose an acknowledged write
summary: >-
  A cluster of one could acknowledge a write that was not yet durable in its log. A crash in that
  window loses the write.
level: caution
severity: medium
harm: data-loss
appliesTo: server
condition: Single-member clusters only.
ranges:
  - { introduced: '0', fixed: 3.4.21 }
  - { introduced: 3.5.0, fixed: 3.5.5 }
references:
  - https://github.com/etcd-io/etcd/issues/14370
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/14423
  - https://github.com/etcd-io/etcd/pull/14424
verifiedBy: >-
  git: PR #14423 (b2b7b9d53) first in v3.4.21; PR #14424 (747bf5cef) first in v3.5.5. Upstream dates
  it to 3.4 or earlier; the true start is unknown.
confidence: verified
