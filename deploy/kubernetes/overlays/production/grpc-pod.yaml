apiVersion: apps/v1
kind: Deployment
metadata:
  name: any
spec:
  template:
    spec:
      containers:
        - name: tallytree
          env:
            # For programs that have a token and no certificate.
            - {name: TALLYTREE_CLIENT_PORT, value: "50061"}
          ports:
            - {name: client, containerPort: 50061}
