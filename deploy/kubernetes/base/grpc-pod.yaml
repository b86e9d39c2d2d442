apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
  labels: {tallytree/protocol: grpc}
spec:
  template:
    metadata:
      labels: {tallytree/protocol: grpc}
    spec:
      containers:
        - name: tallytree
          envFrom:
            - configMapRef: {name: tallytree}
            - secretRef: {name: tallytree}
          env:
            # A gRPC probe can't speak TLS, so health has a port of its own.
            - {name: TALLYTREE_HEALTH_PORT, value: "50050"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50050}
          startupProbe:
            grpc: {port: 50050}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            grpc: {port: 50050}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            grpc: {port: 50050}
            timeoutSeconds: 5
            failureThreshold: 6
          volumeMounts:
            - {name: home, mountPath: /var/lib/tallytree}
            - {name: keys, mountPath: /keys, readOnly: true}
      volumes:
        # With the stores on PostgreSQL, a replica needs no disk that outlives it.
        - {name: home, emptyDir: {sizeLimit: 20Gi}}
        - name: keys
          secret: {secretName: tallytree-keys, optional: true, defaultMode: 0440}
