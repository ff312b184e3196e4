{apiVersion: kro.run/v1alpha1, kind: Shop, metadata: {name: large}, spec: {image: a, size: 30}}
