# The files that the agent writes for its users: the one thing that is not in the database.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: workspaces
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 5Gi}
