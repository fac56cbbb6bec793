title: Upgrade to 3.6 can fail if members joined as learners
summary: >-
  These versions record a learner's promotion only in a store that 3.6 no longer reads. 3.6 then
  counts too many learners and may abort the upgrade.
level: known-bad
severity: high
harm: crash
appliesTo: upgrade
condition: Members were added as learners and promoted.
ranges:
  - { introduced: 3.5.1, fixed: 3.5.20 }
targetRanges:
  - { introduced: 3.6.0, fixed: 3.7.0 }
disclosed: 2025-03-27
symptoms:
  - 'membership: too many learner members in cluster'
references:
  - https://github.com/etcd-io/etcd/issues/19557
  - https://etcd.io/blog/2025/upgrade_from_3.5_to_3.6_issue/
  - https://github.com/etcd-io/etcd/pull/19563
verifiedBy: >-
  git: PR #19563 (2b9598b29) first in v3.5.20. Cause (#13348) first in v3.5.1; same range in the
  upstream post.
confidence: verified
