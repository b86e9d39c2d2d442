# One replica of each service, with PostgreSQL and Qdrant beside them. API keys, and no TLS.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tallytree
resources:
  - ../../base
  - postgres.yaml
  - qdrant.yaml
images:
  - {name: tallytree, newName: registry.example.com/tallytree, newTag: 0.1.0}
patches:
  - path: one-orchestrator.yaml
configMapGenerator:
  - name: tallytree
    behavior: merge
    literals:
      - TALLYTREE_ALLOW_PLAINTEXT=true
      - TALLYTREE_QDRANT_URL=http://qdrant:6333
secretGenerator:
  - name: tallytree
    envs: [secrets.env]
