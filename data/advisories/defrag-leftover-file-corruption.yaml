title: Interrupted defragmentation can corrupt the next one
summary: >-
  An aborted defragmentation leaves a temporary file. The next one wrote into that file, so stale
  content ended up in the database.
level: known-bad
severity: high
harm: corruption
appliesTo: server
condition: An earlier defragmentation was interrupted.
ranges:
  - { introduced: '0', fixed: 3.2.29 }
  - { introduced: 3.3.0, fixed: 3.3.19 }
  - { introduced: 3.4.0, fixed: 3.4.4 }
references:
  - https://github.com/etcd-io/etcd/pull/11613
  - https://github.com/etcd-io/etcd/commit/a0d497b54ab3559846ef3d244ce1f79e59b5d587
  - https://github.com/etcd-io/etcd/commit/b3d9e290961a5e353aadfb24e46423ace6bf71fe
  - https://github.com/etcd-io/etcd/commit/6d646c442a34291b60235a1f016347194b22ce08
verifiedBy: >-
  git: commit (a0d497b54) first in v3.2.29; commit (b3d9e2909) first in v3.3.19; commit (6d646c442)
  first in v3.4.4. Changelog sections for the same three releases. Start unknown.
confidence: verified
