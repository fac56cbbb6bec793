title: Replayed auth changes can make members diverge
summary: >-
  Changes to auth did not save their log index. A restart could repeat them, and that member then
  rejects writes that the others take.
level: note
severity: low
harm: corruption
appliesTo: server
condition: Only with etcd's built-in auth enabled, which Kubernetes does not rely on.
needsEtcdAuth: true
ranges:
  - { introduced: '0', fixed: 3.3.21 }
  - { introduced: 3.4.0, fixed: 3.4.8 }
references:
  - https://github.com/etcd-io/etcd/pull/11652
  - https://github.com/etcd-io/etcd/issues/11651
verifiedBy: >-
  Changelog v3.3.21 and v3.4.8; saveConsistentIndex first appears in auth/store.go at those tags.
  Start unknown.
confidence: verified
