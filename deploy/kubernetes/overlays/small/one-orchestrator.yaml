# Any cluster has volumes for one node, so the old pod must let go before the next can start.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: workspaces
spec:
  accessModes: [ReadWriteOnce]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orchestrator
spec:
  strategy: {type: Recreate, rollingUpdate: null}
