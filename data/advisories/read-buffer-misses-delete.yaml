title: A lease or auth entry can still be read just after its deletion
summary: >-
  The buffer in front of the database held writes but no deletions, so a deleted record, such as a
  lease or an auth entry, could be read until the next commit. Keys are not touched, because
  deleting one writes a tombstone.
level: note
severity: low
harm: wrong-results
appliesTo: server
ranges:
  - { introduced: 3.2.0, fixed: 3.4.30 }
  - { introduced: 3.5.0, fixed: 3.5.12 }
references:
  - https://github.com/etcd-io/etcd/pull/17238
  - https://github.com/etcd-io/etcd/pull/17230
verifiedBy: >-
  git: PR #17238 (b70684b93) first in v3.4.30; PR #17230 (2d531a300) first in v3.5.12. The buffer
  (batchTxBuffered) first appears in v3.2.0.
confidence: verified
