# Another controller needs the same in its own words: HTTPS to the gateway, no buffering in either
# direction, and bodies as large as TALLYTREE_MAX_UPLOAD_MEGABYTES.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: gateway
  annotations:
    nginx.ingress.kubernetes.io/backend-protocol: HTTPS
    nginx.ingress.kubernetes.io/proxy-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-body-size: 200m
    nginx.ingress.kubernetes.io/proxy-read-timeout: "600"
    # The cookie that holds an OIDC token outgrows the usual 4k.
    nginx.ingress.kubernetes.io/proxy-buffer-size: 16k
spec:
  ingressClassName: nginx
  tls:
    - hosts: [tallytree.example.com]
      secretName: tallytree-public-tls
  rules:
    - host: tallytree.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: gateway, port: {name: http}}
