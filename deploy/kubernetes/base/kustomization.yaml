# The five services. An overlay adds the Secret "tallytree", the stores, and TLS or its absence.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - deployments.yaml
  - services.yaml
  - network-policies.yaml
  - workspaces.yaml
labels:
  - pairs: {app.kubernetes.io/part-of: tallytree}
    includeSelectors: true
patches:
  - path: every-pod.yaml
    target: {kind: Deployment}
  - path: grpc-pod.yaml
    target: {kind: Deployment, name: orchestrator|graphstore|memory|sqlgen}
configMapGenerator:
  - name: tallytree
    literals:
      - TALLYTREE_HOST=0.0.0.0
      - TALLYTREE_SIGN_IN=key
      - TALLYTREE_ORCHESTRATOR_ADDRESS=orchestrator:50051
      - TALLYTREE_GRAPHSTORE_ADDRESS=graphstore:50051
      - TALLYTREE_MEMORY_ADDRESS=memory:50051
      - TALLYTREE_SQLGEN_ADDRESS=sqlgen:50051
      - TALLYTREE_METRICS_PORT=9464
      - TALLYTREE_SHUTDOWN_GRACE_SECONDS=20
