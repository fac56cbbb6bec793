title: Below the production minimum set by etcd
summary: >-
  For production, etcd's maintainers recommend at least 3.4.22 on 3.4, and at least 3.5.6 on 3.5.
level: known-bad
severity: high
appliesTo: server
ranges:
  - { introduced: '0', fixed: 3.4.22 }
  - { introduced: 3.5.0, fixed: 3.5.6 }
disclosed: 2023-04-24
references:
  - https://github.com/etcd-io/etcd/blob/main/CHANGELOG/README.md
verifiedBy: >-
  CHANGELOG/README.md on main; wording last changed 2023-04-24 (146f44d35). No floor is given for
  3.6 or 3.7.
confidence: verified
