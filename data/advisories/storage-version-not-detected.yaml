title: Early 3.6 cannot detect the storage version of an old cluster
summary: >-
  The check needs a record that etcd writes only from 3.5, and only when the membership changes.
  Without it the member logs an error again and again, and its storage version is not moved to 3.6.
  It goes on serving.
level: note
severity: low
appliesTo: server
condition: The cluster was created on 3.4 or earlier, and no member has been added, removed or updated since.
ranges:
  - { introduced: 3.6.0, fixed: 3.6.5 }
symptoms:
  - 'cannot detect storage schema version: missing confstate information'
  - Failed to detect schema version … missing confstate information
references:
  - https://github.com/etcd-io/etcd/issues/20495
  - https://github.com/etcd-io/etcd/pull/20494
  - https://github.com/etcd-io/etcd/pull/20496
verifiedBy: >-
  git: PR #20496 (b2e6d5ef1) first in v3.6.5. The check is in schema.go from v3.6.0-alpha.0 to
  v3.6.4, and not in v3.5.33.
confidence: verified
