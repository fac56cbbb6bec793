title: A lease with a negative id can make members diverge
summary: >-
  A member that restarted did not load leases with a negative id, so it no longer expired their keys
  as the others did.
level: note
severity: low
harm: corruption
appliesTo: server
condition: A client chooses a negative lease id. kube-apiserver lets etcd choose.
ranges:
  - { introduced: '0', fixed: 3.4.20 }
  - { introduced: 3.5.0, fixed: 3.5.3 }
references:
  - https://github.com/etcd-io/etcd/pull/14239
  - https://github.com/etcd-io/etcd/pull/13726
verifiedBy: >-
  git: PR #14239 (fd51434b5) first in v3.4.20; PR #13726 (f634b4404) first in v3.5.3. The faulty
  range read is in every tag from v3.0.0 up to those.
confidence: verified
