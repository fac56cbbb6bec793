title: Minor findings fixed in July 2020
summary: >-
  Three small issues: the gateway validates endpoints poorly, a negative compaction retention
  crashes or loops, and some auth log lines mislead.
level: note
severity: low
harm: security
appliesTo: server
condition: etcd gateway, a negative retention setting, or etcd auth.
ranges:
  - { introduced: '0', fixed: 3.3.23 }
  - { introduced: 3.4.0, fixed: 3.4.10 }
aliases:
  - GHSA-j86v-2vjr-fg8f
  - GHSA-pm3m-32r3-7mfh
  - GHSA-vjg6-93fv-qv64
  - GO-2024-2528
  - GO-2024-2529
  - GO-2024-2530
references:
  - https://github.com/etcd-io/etcd/security/advisories/GHSA-j86v-2vjr-fg8f
  - https://github.com/etcd-io/etcd/security/advisories/GHSA-pm3m-32r3-7mfh
  - https://github.com/etcd-io/etcd/security/advisories/GHSA-vjg6-93fv-qv64
verifiedBy: >-
  Range taken from the custom_ranges of GO-2024-2528, 2529 and 2530; commits with matching subjects
  are in v3.3.23 and v3.4.10 but were not mapped one by one.
confidence: partial
