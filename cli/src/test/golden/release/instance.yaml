{apiVersion: kro.run/v1, kind: Release, metadata: {name: demo}, spec: {}}
