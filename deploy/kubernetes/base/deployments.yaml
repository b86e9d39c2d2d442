# What differs between the services. every-pod.yaml and grpc-pod.yaml have the rest.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gateway
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: gateway}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gateway}
    spec:
      containers:
        - name: tallytree
          args: [serve, gateway]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 1Gi}
          envFrom:
            - configMapRef: {name: tallytree}
            # Never the services' Secret: the gateway acts only as its callers.
            - secretRef: {name: tallytree-gateway, optional: true}
          ports:
            - {name: http, containerPort: 5072}
          startupProbe:
            httpGet: {path: /health, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /health, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orchestrator
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: orchestrator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: orchestrator}
    spec:
      containers:
        - name: tallytree
          args: [serve, orchestrator]
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          env:
            - {name: TALLYTREE_WORKSPACES_DIR, value: /workspaces}
          volumeMounts:
            - {name: workspaces, mountPath: /workspaces}
      volumes:
        - name: workspaces
          persistentVolumeClaim: {claimName: workspaces}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: graphstore
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: graphstore}
  template:
    metadata:
      labels: {app.kubernetes.io/name: graphstore}
    spec:
      containers:
        - name: tallytree
          args: [serve, graphstore]
          resources:
            requests: {cpu: 250m, memory: 192Mi}
            limits: {memory: 512Mi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: memory
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: memory}
  template:
    metadata:
      labels: {app.kubernetes.io/name: memory}
    spec:
      containers:
        - name: tallytree
          args: [serve, memory]
          resources:
            requests: {cpu: 500m, memory: 1536Mi}
            limits: {memory: 3Gi}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: sqlgen
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: sqlgen}
  template:
    metadata:
      labels: {app.kubernetes.io/name: sqlgen}
    spec:
      containers:
        - name: tallytree
          args: [serve, sqlgen]
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 4Gi}
