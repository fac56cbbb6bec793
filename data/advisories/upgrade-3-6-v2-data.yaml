title: 3.6 does not start with v2 API data or flags
summary: >-
  The v2 API flags are gone in 3.6, and it refuses a v2 store with user data in it. To look for
  such data, stop one member, run "etcdutl check v2store --data-dir DIR" with etcdutl 3.5.32 or
  later, and start it again. etcd's upgrade guide says how to remove the data.
level: note
severity: low
appliesTo: upgrade
condition: The v2 API was ever enabled on any member.
ranges:
  - { introduced: 3.5.0, fixed: 3.6.0 }
targetRanges:
  - { introduced: 3.6.0, fixed: 3.7.0 }
symptoms:
  - detected disallowed custom content in v2store
  - illegal v2store content
  - 'flag provided but not defined: -enable-v2'
references:
  - https://etcd.io/docs/v3.6/upgrades/upgrade_3_6/
  - https://github.com/etcd-io/etcd/pull/20370
verifiedBy: >-
  upgrade_3_6.md and the July 2026 release post. 3.6.0 to 3.6.2 also misjudge empty v2 auth entries
  as data (#20370, first in v3.6.3).
confidence: verified
