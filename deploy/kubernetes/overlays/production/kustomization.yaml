# Several replicas, mutual TLS and OIDC, over a PostgreSQL and a Qdrant that you run.
# Replace every example.com, here and in ingress.yaml.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: tallytree
resources:
  - ../../base
  - ingress.yaml
  - autoscalers.yaml
  - disruption-budgets.yaml
  - client-policy.yaml
images:
  - {name: tallytree, newName: registry.example.com/tallytree, newTag: 0.1.0}
patches:
  - path: every-pod.yaml
    target: {kind: Deployment}
  - path: grpc-pod.yaml
    target: {kind: Deployment, labelSelector: tallytree/protocol=grpc}
  - path: gateway-pod.yaml
configMapGenerator:
  - name: tallytree
    behavior: merge
    literals:
      - TALLYTREE_PUBLIC_URL=https://tallytree.example.com
      - TALLYTREE_QDRANT_URL=https://qdrant.example.com:6333
      - TALLYTREE_SIGN_IN=oidc,key
      - TALLYTREE_OIDC_ISSUER=https://login.example.com
      - TALLYTREE_OIDC_CLIENT_ID=tallytree
      - TALLYTREE_OIDC_AUDIENCE=tallytree
      - TALLYTREE_OIDC_OPERATOR_ROLE=tallytree-operator
      - TALLYTREE_TLS_CERT_FILE=/tls/tls.crt
      - TALLYTREE_TLS_KEY_FILE=/tls/tls.key
      - TALLYTREE_TLS_CA_FILE=/tls/ca.crt
      - TALLYTREE_MUTUAL_TLS=true
secretGenerator:
  - name: tallytree
    envs: [secrets.env]
