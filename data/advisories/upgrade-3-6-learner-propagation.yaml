title: Upgrade to 3.6 can fail after nodes were replaced
summary: >-
  3.5.19 and older can leave a voting member on record as a learner. When nodes are replaced one by
  one, new members can inherit that record, and 3.6 then fails with too many learners.
level: known-bad
severity: high
harm: crash
appliesTo: upgrade
condition: The cluster once ran 3.5.19 or older. One first installed with 3.5.20 or later does not
  have this problem, but the other upgrade rules still apply.
ranges:
  - { introduced: 3.5.20, fixed: 3.5.24 }
targetRanges:
  - { introduced: 3.6.0, fixed: 3.7.0 }
disclosed: 2025-10-21
symptoms:
  - 'membership: too many learner members in cluster'
references:
  - https://github.com/etcd-io/etcd/issues/20793
  - https://etcd.io/blog/2025/upgrade_from_3.5_to_3.6_issue_followup/
  - https://github.com/etcd-io/etcd/pull/20797
verifiedBy: >-
  git: PR #20797 (2e24a9845) first in v3.5.24. Range and exemption from the upstream post.
confidence: verified
