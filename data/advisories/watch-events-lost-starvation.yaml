title: Slow watch streams can lose events
summary: >-
  On a congested stream, a lagging watcher could jump past compacted events with no error. A cache
  fed by that watch is then silently stale.
level: known-bad
severity: high
harm: wrong-results
appliesTo: server
ranges:
  - { introduced: '0', fixed: 3.4.31 }
  - { introduced: 3.5.0, fixed: 3.5.13 }
references:
  - https://github.com/etcd-io/etcd/issues/17529
  - https://github.com/etcd-io/etcd/blob/main/tests/robustness/README.md
  - https://github.com/etcd-io/etcd/pull/17610
  - https://github.com/etcd-io/etcd/pull/17612
verifiedBy: >-
  git: PR #17610 (e878a11a2) first in v3.4.31; PR #17612 (2ee038d67) first in v3.5.13. Upstream
  dates it to 3.4 or earlier; the true start is unknown.
confidence: verified
