apiVersion: v1
kind: Service
metadata:
  name: gateway
spec:
  selector: {app.kubernetes.io/name: gateway}
  ports:
    - {name: http, port: 5072}
---
# The rest are headless, so that a client sees every replica and spreads its calls. Behind one
# cluster address, its single connection would send them all to one pod.
apiVersion: v1
kind: Service
metadata:
  name: orchestrator
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: orchestrator}
  ports:
    - {name: grpc, port: 50051, appProtocol: grpc}
---
apiVersion: v1
kind: Service
metadata:
  name: graphstore
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: graphstore}
  ports:
    - {name: grpc, port: 50051, appProtocol: grpc}
---
apiVersion: v1
kind: Service
metadata:
  name: memory
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: memory}
  ports:
    - {name: grpc, port: 50051, appProtocol: grpc}
---
apiVersion: v1
kind: Service
metadata:
  name: sqlgen
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: sqlgen}
  ports:
    - {name: grpc, port: 50051, appProtocol: grpc}
