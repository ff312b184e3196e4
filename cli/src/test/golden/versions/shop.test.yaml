version: 1
tests:
  - name: an old client scales the shop
    instance: {apiVersion: kro.run/v1alpha1, kind: Shop, metadata: {name: a}, spec: {image: nginx, legacy: true}}
    steps:
      - expect: {objects: {settings: {data: {replicas: "2"}}}}
      - edit: {spec: {size: 5}}
        expect: {objects: {settings: {data: {replicas: "5"}}}}
  - name: a field that only the newest version has
    instance: {apiVersion: kro.run/v1, kind: Shop, metadata: {name: a}, spec: {image: nginx, scale: {max: 4}}}
    steps:
      - expect: {objects: {settings: {data: {replicas: "1"}}}}
  - name: a timeout that is no number
    instance: {apiVersion: kro.run/v1alpha1, kind: Shop, metadata: {name: a}, spec: {image: nginx, timeout: soon}}
    steps:
      - expect: {objects: {settings: {data: {replicas: "2"}}}}
