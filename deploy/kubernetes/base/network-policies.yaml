# Nothing passes but what a later policy allows. Another namespace is let in by a label of its own.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: deny-all
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: http
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: gateway}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {tallytree/http: allowed}
      ports: [{port: http}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: grpc
spec:
  podSelector:
    matchLabels: {tallytree/protocol: grpc}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/component: service}
      ports: [{port: grpc}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: metrics
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: service}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {tallytree/metrics: allowed}
      ports: [{port: metrics}]
---
# Stores, data sources, the model and the OIDC provider may be anywhere. Narrow this to yours.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: outward
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/component: service}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to:
        - namespaceSelector: {}
        # All but the link-local range.
        - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}
