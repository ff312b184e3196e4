apiVersion: kro.run/v1alpha1
kind: Graph
metadata:
  name: restart-storefront
  namespace: shop
spec:
  serviceAccountName: restarter
  nodes:
    - id: settings
      ref:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: storefront
    - id: restart
      patch:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: storefront
        spec:
          template:
            metadata:
              annotations:
                example.com/settings-hash: ${base64.encode(hash.sha256(json.marshal(settings.?data.orValue({}))))}
