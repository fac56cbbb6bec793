title: Revoked client certificates accepted over gRPC
summary: >-
  When HTTP has a listener of its own, the gRPC listener ignores the certificate revocation list.
level: note
severity: low
harm: security
appliesTo: server
condition: Both --listen-client-http-urls and --client-crl-file are set.
ranges:
  - { introduced: 3.4.25, until: 3.5.0 }
  - { introduced: 3.5.8, fixed: 3.5.32 }
  - { introduced: 3.6.0, fixed: 3.6.13 }
aliases:
  - GHSA-3wh4-j44w-pg92
  - CVE-2026-59818
disclosed: 2026-07-01
references:
  - https://github.com/etcd-io/etcd/security/advisories/GHSA-3wh4-j44w-pg92
  - https://github.com/etcd-io/etcd/pull/22021
  - https://github.com/etcd-io/etcd/pull/22025
verifiedBy: >-
  git: PR #22021 (fed7930e9) first in v3.5.32; PR #22025 (421b2ecf3) first in v3.6.13. 3.7.0 already
  has the fix (#22024). Start versions inferred from where the flag first appears; the advisory text
  was not available and the CVE id comes from third-party copies.
confidence: partial
