title: Followers leak memory on lease grants
summary: >-
  Each lease grant adds to a follower's memory.
level: caution
severity: medium
harm: crash
appliesTo: server
ranges:
  - { introduced: 3.4.0, fixed: 3.4.6 }
references:
  - https://github.com/etcd-io/etcd/pull/11731
  - https://github.com/etcd-io/etcd/commit/b0bdaaa449f22e07a9572d7f8ebf25e5b44e2234
verifiedBy: >-
  git: commit (b0bdaaa44) first in v3.4.6. Fix appears only on the 3.4 line; start at 3.4.0 is
  assumed.
confidence: partial
