apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: clients
spec:
  podSelector:
    matchLabels: {tallytree/protocol: grpc}
  ingress:
    - from:
        - namespaceSelector:
            matchLabels: {tallytree/grpc: allowed}
      ports: [{port: client}]
