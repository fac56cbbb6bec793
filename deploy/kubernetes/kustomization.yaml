apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [web.yaml, worker.yaml]

# No image is published. Build the Dockerfile, push it, and name it here.
images:
  - name: etcd-skew
    newName: registry.example.org/etcd-skew
    newTag: 0.3.0

configMapGenerator:
  - name: etcd-skew
    files: [etcd-skew.yaml=config.yaml]
