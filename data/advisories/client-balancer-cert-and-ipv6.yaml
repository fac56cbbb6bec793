title: Client mishandles host names and IPv6
summary: >-
  On failover the client may verify a certificate against another endpoint's name. It also misparses
  IPv6 endpoints.
level: caution
severity: medium
harm: regression
appliesTo: client
condition: Several TLS endpoints with distinct DNS names, or IPv6 endpoints.
ranges:
  - { introduced: 3.3.14, fixed: 3.3.16 }
  - { introduced: 3.4.0, fixed: 3.4.2 }
symptoms:
  - 'transport: authentication handshake failed: x509: certificate is valid for'
references:
  - https://github.com/kubernetes/kubernetes/issues/83028
  - https://github.com/kubernetes/kubernetes/issues/83550
  - https://github.com/etcd-io/etcd/commit/a2f585d80c9735c76975fee9c8a7bd25a1426692
  - https://github.com/etcd-io/etcd/commit/4b227b6e716afdefe091d3dc018fe3c1e35f09f8
  - https://github.com/etcd-io/etcd/commit/c454344f149cac221848a5e0d71f1d57839226e9
  - https://github.com/etcd-io/etcd/commit/0781c0327d34d6c1eb0e0b5a1d37cd4bf3e29f9f
  - https://github.com/etcd-io/etcd/pull/11215
  - https://github.com/etcd-io/etcd/pull/11216
  - https://github.com/etcd-io/etcd/pull/11214
  - https://github.com/etcd-io/etcd/pull/11213
verifiedBy: >-
  git: commit (a2f585d80) first in v3.3.16; commit (4b227b6e7) first in v3.3.16; commit (c454344f1)
  first in v3.4.2; commit (0781c0327) first in v3.4.2. Start inferred from the arrival of the new
  balancer. Use 3.3.17, since 3.3.16 is a bad release.
confidence: partial
