title: Upgrades may not skip a minor version
summary: >-
  etcd supports moving to a later patch or to the next minor, nothing further. It recommends the
  latest patch as the start of each step.
level: known-bad
severity: critical
appliesTo: upgrade
condition: Target minor is more than one above the source minor.
maxMinorsUp: 1
references:
  - https://etcd.io/docs/v3.7/upgrades/upgrading-etcd/
verifiedBy: >-
  Upgrade policy in upgrading-etcd.md (website repository).
confidence: verified
