title: 3.2.0 can corrupt its in-memory index on restore
summary: >-
  The key index can come out wrong when it is rebuilt from the database.
level: known-bad
severity: high
harm: corruption
appliesTo: server
ranges:
  - { introduced: 3.2.0, fixed: 3.2.1 }
references:
  - https://github.com/etcd-io/etcd/blob/main/CHANGELOG/CHANGELOG-3.2.md
verifiedBy: >-
  Changelog v3.2.1 names 3.2.0 as the only affected release; commit not traced.
confidence: verified
